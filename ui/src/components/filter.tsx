import clsx from "clsx";
import { ChevronDown } from "lucide-react";
import { toggled } from "@/lib/lists";
import { buttonClass } from "./button";
import { type Option, Picker } from "./picker";

interface Props {
  label: string;
  options: Option[];
  /** As in the URL: values with commas between them. */
  value: string | undefined;
  onChange: (value: string | undefined) => void;
  multiple?: boolean;
  onOpen?: () => void;
}

/** A filter in a toolbar. Picking a chosen value again takes it off. */
export function Filter({ label, options, value, onChange, multiple, onOpen }: Props) {
  const chosen = value?.split(",") ?? [];
  const names = options.filter((option) => chosen.includes(option.value)).map((option) => option.label);
  const pick = (picked: string) =>
    onChange(toggled(multiple ? chosen : chosen.filter((one) => one === picked), picked).join() || undefined);
  return (
    <Picker
      {...{ label, options, chosen, multiple, onOpen }}
      onPick={pick}
      className={clsx(buttonClass(value ? "plain" : "quiet"), "font-normal")}
    >
      {label}
      {value ? (
        <span className="max-w-40 truncate font-medium text-accent">{names.join(", ") || "chosen"}</span>
      ) : (
        <ChevronDown className="text-muted" />
      )}
    </Picker>
  );
}
