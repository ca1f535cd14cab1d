import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus, X } from "lucide-react";
import { use, useState } from "react";
import { secretsQuery } from "@/api/queries";
import { Button } from "@/components/button";
import { Hint, namedChoices, Select } from "@/components/fields";
import { asObject, asText, type JsonObject } from "@/lib/json";
import { HIDDEN } from "@/records/values";
import { CompanyScope } from "@/shell/company";

interface Props {
  label: string;
  hint: string;
  value: JsonObject;
  onChange: (value: JsonObject) => void;
}

type Row = [name: string, binding: unknown];

/** Variables or headers: names with values, each of them text or one of the company's secrets. */
export function BindingsField({ label, hint, value, onChange }: Props) {
  // Rows that have no name yet are not part of the value.
  const [edited, setEdited] = useState<Row[]>();
  const rows = edited ?? Object.entries(value);
  // During the first run there is no company yet, and so no secret.
  const companyId = use(CompanyScope)?.company.id;

  function change(next: Row[]) {
    setEdited(next);
    onChange(Object.fromEntries(next.filter(([name]) => name)));
  }

  return (
    <fieldset className="flex min-w-0 flex-col gap-1.5">
      <legend className="mb-1 font-medium">{label}</legend>
      {rows.map(([name, binding], at) => {
        const fields = asObject(binding);
        const text = asText(binding) ?? asText(fields.value) ?? "";
        const bind = (next: unknown) => change(rows.with(at, [name, next]));
        return (
          <div key={at} className="flex items-center gap-1.5">
            <input
              aria-label={`${label}: name ${at + 1}`}
              placeholder="NAME"
              required
              readOnly={text === HIDDEN}
              value={name}
              onChange={(event) => change(rows.with(at, [event.target.value, binding]))}
              className="control flex-2 font-mono text-xs"
            />
            {fields.type === "secret_ref" && companyId ? (
              <SecretSelect
                companyId={companyId}
                label={`Secret for ${name}`}
                value={asText(fields.secretId)}
                onChange={(secretId) => bind({ type: "secret_ref", secretId })}
              />
            ) : (
              <input
                aria-label={`${label}: value ${at + 1}`}
                placeholder={text === HIDDEN ? "Hidden. Type to replace it." : "Value"}
                autoComplete="off"
                spellCheck={false}
                value={text === HIDDEN ? "" : text}
                onChange={(event) => bind(event.target.value)}
                className="control flex-3 font-mono text-xs"
              />
            )}
            <Button icon={X} label={`Remove ${name || "this row"}`} onClick={() => change(rows.toSpliced(at, 1))} />
          </div>
        );
      })}
      <div className="flex gap-1.5">
        <Button icon={Plus} onClick={() => change([...rows, ["", ""]])}>
          Add value
        </Button>
        {companyId && (
          <Button icon={KeyRound} onClick={() => change([...rows, ["", { type: "secret_ref" }]])}>
            Add secret
          </Button>
        )}
      </div>
      <Hint>{hint}</Hint>
    </fieldset>
  );
}

interface SecretProps {
  companyId: string;
  label: string;
  value: string | undefined;
  onChange: (secretId: string) => void;
}

function SecretSelect({ companyId, label, value = "", onChange }: SecretProps) {
  const secrets = useQuery(secretsQuery(companyId)).data;
  const blank = secrets?.length === 0 ? "Add secrets in Settings" : "Choose a secret";
  return (
    <Select
      required
      aria-label={label}
      blank={blank}
      choices={namedChoices(secrets)}
      value={value}
      onChange={(event) => onChange(event.target.value)}
      className="flex-3"
    />
  );
}
