import { useState } from "react";
import { CheckField, choicesOf, FieldRow, SelectField, TextAreaField, TextField } from "@/components/fields";
import { Disclosure } from "@/components/layout";
import { asList, asObject, asText, isBlank, isObject, type JsonObject } from "@/lib/json";
import { BindingsField } from "./bindings-field";

/** One property of an adapter's or a plugin's JSON Schema. */
interface Setting {
  type: string;
  title: string;
  description: string;
  format?: string;
  default?: unknown;
  enum?: string[];
  examples?: string[];
  minimum?: number;
  maximum?: number;
  "x-kind"?: string;
}

export interface ConfigSchema {
  properties: Record<string, Setting>;
  "x-order": string[];
}

interface Props {
  schema: ConfigSchema;
  config: JsonObject;
  onChange: (config: JsonObject) => void;
  /** Further values to offer, by the name of the setting. */
  suggestions?: Record<string, string[]>;
}

/** An adapter lists its main settings first. */
const MAIN_SETTINGS = 2;

/** The form for an adapter's settings, made from its schema. */
export function SchemaForm({ schema, config, onChange, suggestions }: Props) {
  const fields = schema["x-order"].map((name) => {
    const setting = schema.properties[name]!;
    const examples = [...new Set([...(setting.examples ?? []), ...(suggestions?.[name] ?? [])])];
    const change = (value: unknown) => onChange({ ...config, [name]: value });
    return {
      isMain: setting["x-kind"] === "env",
      field: <SettingField key={name} setting={{ ...setting, examples }} value={config[name]} onChange={change} />,
    };
  });
  const { main = [], more = [] } = Object.groupBy(fields, ({ isMain }, at) =>
    isMain || at < MAIN_SETTINGS ? "main" : "more",
  );
  return (
    <>
      {main.map(({ field }) => field)}
      {more.length > 0 && <Disclosure summary="More settings">{more.map(({ field }) => field)}</Disclosure>}
    </>
  );
}

interface FieldProps {
  setting: Setting;
  value: unknown;
  /** `undefined` leaves the setting at its default. */
  onChange: (value: unknown) => void;
}

export function SettingField(props: FieldProps) {
  const { setting, value, onChange } = props;

  const labels = { label: setting.title, hint: setting.description };
  const fallback =
    typeof setting.default === "object" ? undefined : (setting.default as string | number | undefined)?.toString();
  const text = {
    value: (value ?? "") as string,
    onChange: ({ target }: { target: { value: string } }) =>
      onChange(target.value === "" ? undefined : setting.type === "string" ? target.value : Number(target.value)),
  };

  if (setting["x-kind"] === "env") return <BindingsField {...labels} value={asObject(value)} onChange={onChange} />;
  if (setting.enum)
    return (
      <SelectField
        {...labels}
        {...text}
        choices={choicesOf(setting.enum, String)}
        blank={fallback ? `Default (${fallback})` : "Default"}
      />
    );
  switch (setting.type) {
    case "boolean":
      return (
        <CheckField
          {...labels}
          checked={Boolean(value ?? setting.default)}
          onChange={(event) => onChange(event.target.checked)}
        />
      );
    case "integer":
    case "number":
      return (
        <TextField
          {...labels}
          {...text}
          type="number"
          step={setting.type === "number" ? "any" : undefined}
          min={setting.minimum}
          max={setting.maximum}
          placeholder={fallback}
        />
      );
    case "array":
      return <LinesField {...props} />;
    case "string":
      if (setting.examples?.length) return <SuggestedField {...props} />;
      return (
        <TextField
          {...labels}
          {...text}
          type={setting.format === "uri" ? "url" : "text"}
          placeholder={fallback}
          autoCapitalize="off"
          spellCheck={false}
        />
      );
    default:
      return <ObjectField {...props} />;
  }
}

const OTHER = "other value";

/** Text that is usually one of some known values, such as a model's name. */
function SuggestedField({ setting: { title, description, examples = [] }, value, onChange }: FieldProps) {
  const text = asText(value) ?? "";
  const [wantsOther, setWantsOther] = useState(false);
  const known = wantsOther || !text ? examples : [...new Set([...examples, text])];

  function choose(choice: string) {
    setWantsOther(choice === OTHER);
    if (choice !== OTHER) onChange(choice || undefined);
  }

  return (
    <FieldRow>
      <SelectField
        label={title}
        hint={description}
        blank="Default"
        choices={[...choicesOf(known, String), { value: OTHER, label: "Another…" }]}
        value={wantsOther ? OTHER : text}
        onChange={(event) => choose(event.target.value)}
      />
      {wantsOther && (
        <TextField label="Its name" value={text} onChange={(event) => onChange(event.target.value || undefined)} />
      )}
    </FieldRow>
  );
}

/** A list of texts, one on each line. A saved item that has several lines itself gets a field of its own. */
function LinesField({ setting, value, onChange }: FieldProps) {
  const items = asList(value).map(String);
  const [hasLongItems] = useState(() => items.some((item) => item.includes("\n") || item === ""));
  const [typed, setTyped] = useState<string>();
  const look = { className: "min-h-8! font-mono text-xs", spellCheck: false, autoCapitalize: "off" };
  if (hasLongItems) {
    return items.map((item, at) => (
      <TextAreaField
        key={at}
        {...look}
        label={`${setting.title} ${at + 1}`}
        value={item}
        onChange={(event) => onChange(items.with(at, event.target.value))}
      />
    ));
  }
  return (
    <TextAreaField
      {...look}
      label={setting.title}
      hint={`${setting.description} One on each line.`}
      value={typed ?? items.join("\n")}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(target.value.split("\n").filter(Boolean));
      }}
      onBlur={() => setTyped(undefined)}
    />
  );
}

/** For a setting that is itself free JSON, such as extra fields for a webhook's body. */
function ObjectField({ setting, value, onChange }: FieldProps) {
  const [typed, setTyped] = useState(isBlank(value) ? "" : JSON.stringify(value, null, 2));
  const isAny = setting.type === "any";
  return (
    <TextAreaField
      label={setting.title}
      hint={setting.description}
      placeholder={isAny ? "JSON" : '{"name": "value"}'}
      className="font-mono text-xs"
      value={typed}
      onChange={({ target }) => {
        const parsed = target.value.trim() ? parse(target.value) : { value: isAny ? undefined : {} };
        const fits = parsed && (isAny || isObject(parsed.value));
        setTyped(target.value);
        target.setCustomValidity(fits ? "" : isAny ? "This must be JSON." : "This must be a JSON object.");
        if (fits) onChange(parsed.value);
      }}
    />
  );
}

function parse(text: string) {
  try {
    return { value: JSON.parse(text) as unknown };
  } catch {
    return undefined;
  }
}
