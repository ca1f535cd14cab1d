import { Plus, X } from "lucide-react";
import type { Routine } from "@/api/types";
import { Button } from "@/components/button";
import { choicesOf, SelectField, TextAreaField, TextField } from "@/components/fields";
import { formatValue } from "@/lib/format";

type Variable = Routine["variables"][number];

const TYPES: NonNullable<Variable["type"]>[] = ["text", "textarea", "number", "boolean", "select", "date"];

export const defaultText = ({ defaultValue }: Variable) => (defaultValue == null ? "" : formatValue(defaultValue));

export function VariableList({ variables, onChange }: { variables: Variable[]; onChange: (all: Variable[]) => void }) {
  return (
    <>
      {variables.map((variable, at) => {
        const change = (fields: Partial<Variable>) => onChange(variables.with(at, { ...variable, ...fields }));
        return (
          <div key={at} role="group" aria-label={`Variable ${at + 1}`} className="flex flex-wrap items-end gap-2">
            <TextField
              label="Name"
              required
              value={variable.name}
              onChange={({ target }) => change({ name: target.value })}
            />
            <SelectField
              label="Type"
              choices={choicesOf(TYPES)}
              value={variable.type}
              onChange={({ target }) => change({ type: target.value as Variable["type"], options: [] })}
            />
            {variable.type === "select" && (
              <TextAreaField
                label="Choices, one a line"
                value={variable.options?.join("\n")}
                onChange={({ target }) => change({ options: target.value.split("\n") })}
                onBlur={() => change({ options: variable.options?.filter(Boolean) })}
              />
            )}
            <TextField
              label="Default"
              value={defaultText(variable)}
              onChange={({ target }) => change({ defaultValue: target.value || null })}
            />
            <Button icon={X} label="Remove this variable" onClick={() => onChange(variables.toSpliced(at, 1))} />
          </div>
        );
      })}
      <Button icon={Plus} className="self-start" onClick={() => onChange([...variables, { name: "", type: "text" }])}>
        Add a variable
      </Button>
    </>
  );
}

interface ValueProps {
  variable: Variable;
  value: string;
  onChange: (event: { target: { value: string } }) => void;
}

export function ValueField({ variable: { name, label, type, options = [], required }, ...bound }: ValueProps) {
  const field = { label: label ?? name, required, ...bound };
  if (type === "textarea") return <TextAreaField {...field} />;
  if (type === "select" || type === "boolean") {
    return (
      <SelectField
        blank="None"
        choices={choicesOf(type === "select" ? options : ["true", "false"], String)}
        {...field}
      />
    );
  }
  return <TextField type={type} step="any" {...field} />;
}
