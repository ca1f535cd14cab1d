import { type ComponentProps, useId } from "react";
import { TextField } from "./fields";

export const localTimezone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

export function TimezoneField(input: ComponentProps<"input">) {
  const id = useId();
  return (
    <>
      <TextField label="Time zone" required list={id} {...input} />
      <datalist id={id}>
        {Intl.supportedValuesOf("timeZone").map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
    </>
  );
}
