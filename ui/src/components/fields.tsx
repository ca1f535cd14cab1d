import clsx from "clsx";
import { type ComponentProps, type ReactNode, useId } from "react";
import { humanize } from "@/lib/format";

interface Labelled {
  label: string;
  hint?: ReactNode;
}

export interface Choice {
  value: string;
  label: string;
}

export function choicesOf(values: readonly string[], labelOf: (value: string) => string = humanize): Choice[] {
  return values.map((value) => ({ value, label: labelOf(value) }));
}

export function labelledChoices(labels: Record<string, string>): Choice[] {
  return Object.entries(labels).map(([value, label]) => ({ value, label }));
}

export function namedChoices(records: { id: string; name: string }[] = []): Choice[] {
  return records.map(({ id, name }) => ({ value: id, label: name }));
}

function Field({
  label,
  hint,
  control,
}: Labelled & { control: (props: { id: string; "aria-describedby"?: string }) => ReactNode }) {
  const id = useId();
  return (
    <div className="flex min-w-0 flex-1 flex-col gap-1">
      <label htmlFor={id} className="font-medium">
        {label}
      </label>
      {control({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && <Hint id={`${id}-hint`}>{hint}</Hint>}
    </div>
  );
}

export function Hint(props: ComponentProps<"p">) {
  return <p className="text-xs text-muted" {...props} />;
}

export function TextField({ label, hint, className, ...input }: Labelled & ComponentProps<"input">) {
  const control = (ids: object) => (
    <input className={clsx("control", className)} autoComplete="off" {...ids} {...input} />
  );
  return <Field label={label} hint={hint} control={control} />;
}

export function DollarField(props: Labelled & ComponentProps<"input">) {
  return <TextField type="number" inputMode="decimal" min="0" step="0.01" {...props} />;
}

export function TextAreaField({ label, hint, className, ...area }: Labelled & ComponentProps<"textarea">) {
  const control = (ids: object) => (
    <textarea className={clsx("control field-sizing-content max-h-96 min-h-16", className)} {...ids} {...area} />
  );
  return <Field label={label} hint={hint} control={control} />;
}

interface SelectProps extends ComponentProps<"select"> {
  choices: Choice[];
  /** The label of the empty choice, if there is one. */
  blank?: string;
}

export function Select({ choices, blank, className, ...select }: SelectProps) {
  return (
    <select className={clsx("control", className)} {...select}>
      {blank && <option value="">{blank}</option>}
      {choices.map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function SelectField({ label, hint, ...select }: Labelled & SelectProps) {
  return <Field label={label} hint={hint} control={(ids) => <Select {...ids} {...select} />} />;
}

export function CheckField({ label, hint, ...input }: Labelled & ComponentProps<"input">) {
  return (
    <label className="flex items-start gap-2.5">
      <input type="checkbox" className="mt-0.5 size-4 shrink-0" {...input} />
      <span>
        <span className="font-medium">{label}</span>
        {hint && <span className="block text-xs text-muted">{hint}</span>}
      </span>
    </label>
  );
}

/** Fields side by side, where there is room. */
export function FieldRow({ children }: { children: ReactNode }) {
  return <div className="flex flex-col gap-3.5 sm:flex-row">{children}</div>;
}
