import { useQuery } from "@tanstack/react-query";
import { toast } from "sonner";
import { api, reply, withIds } from "@/api/client";
import { secretsQuery } from "@/api/queries";
import { COMPANY_PLUGIN } from "@/api/routes";
import { ActionButton } from "@/components/action-button";
import { Hint, namedChoices, SelectField } from "@/components/fields";
import { SettingsForm } from "@/components/settings-form";
import { Loaded } from "@/components/states";
import { formatValue, humanize } from "@/lib/format";
import { asList, asNumber, asObject, asText, isBlank, type JsonObject } from "@/lib/json";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";
import { SettingField } from "../agents/schema-form";
import { configQuery } from "./queries";

interface Props {
  pluginId: string;
  schema: JsonObject;
}

/** The company's settings of a plugin, as a form made from the plugin's schema. */
export function Settings({ pluginId, schema }: Props) {
  const query = useQuery(configQuery(useCompany().id, pluginId));
  if (isBlank(schema.properties)) return null;
  return <Loaded query={query}>{({ configJson }) => <Form {...{ pluginId, schema }} saved={configJson} />}</Loaded>;
}

function Form({ pluginId, schema, saved }: Props & { saved: JsonObject }) {
  const draft = useDraft(saved);
  const request = { ...withIds({ companyId: useCompany().id, pluginId }), body: { configJson: draft.values } };

  async function test() {
    const { valid, supported, message } = await reply(api.POST(`${COMPANY_PLUGIN}/config/test`, request));
    if (!supported) toast.info(message ?? "The plugin has no test of its own.");
    else if (valid) toast.success(message ?? "The plugin accepts these settings.");
    else toast.error(message ?? "The plugin refuses these settings.");
  }

  return (
    <SettingsForm
      title="Settings"
      draft={draft}
      save={() => api.PUT(`${COMPANY_PLUGIN}/config`, request)}
      extras={<ActionButton action={test}>Test</ActionButton>}
    >
      <Fields schema={schema} values={draft.values} onChange={draft.set} />
    </SettingsForm>
  );
}

function Fields({
  schema,
  values,
  onChange,
}: {
  schema: JsonObject;
  values: JsonObject;
  onChange: (change: JsonObject) => void;
}) {
  return Object.entries(asObject(schema.properties)).map(([name, property]) => {
    const title = asText(asObject(property).title) ?? humanize(name);
    return (
      <Field
        key={name}
        label={asList(schema.required).includes(name) ? `${title} (required)` : title}
        schema={asObject(property)}
        value={values[name]}
        onChange={(value) => onChange({ [name]: value })}
      />
    );
  });
}

interface FieldProps {
  label: string;
  schema: JsonObject;
  value: unknown;
  onChange: (value: unknown) => void;
}

/** A schema is the plugin's to write, so nothing in it is taken for granted. */
function Field(props: FieldProps) {
  const { label, schema, value, onChange } = props;
  const description = asText(schema.description) ?? "";
  const options = asList(schema.enum);
  const types = [schema.type].flat().filter((type) => type !== "null");
  const type = types.length === 1 ? asText(types[0]) : undefined;

  if (schema.format === "secret-ref") return <SecretField {...props} />;
  if (options.length > 0) {
    return (
      <SelectField
        label={label}
        hint={description}
        blank="Not set"
        choices={options.map((option) => ({ value: JSON.stringify(option), label: formatValue(option) }))}
        value={JSON.stringify(value) ?? ""}
        onChange={({ target }) => onChange(target.value ? JSON.parse(target.value) : undefined)}
      />
    );
  }
  if (!isBlank(schema.properties)) {
    return (
      <fieldset className="flex min-w-0 flex-col gap-3.5 rounded-md border p-3">
        <legend className="px-1 font-medium">{label}</legend>
        {description && <Hint>{description}</Hint>}
        <Fields
          schema={schema}
          values={asObject(value)}
          onChange={(change) => onChange({ ...asObject(value), ...change })}
        />
      </fieldset>
    );
  }
  const hasField = type && (type !== "array" || asObject(schema.items).type === "string");
  const setting = {
    type: hasField ? type : "any",
    title: label,
    description,
    format: asText(schema.format),
    default: schema.default,
    minimum: asNumber(schema.minimum),
    maximum: asNumber(schema.maximum),
  };
  return <SettingField setting={setting} value={value} onChange={onChange} />;
}

function SecretField({ label, schema, value, onChange }: FieldProps) {
  const secrets = useQuery(secretsQuery(useCompany().id)).data;
  return (
    <SelectField
      label={label}
      hint={`${asText(schema.description) ?? ""} The plugin can read the secret that you choose.`}
      blank={secrets?.length === 0 ? "Add secrets in Settings" : "No secret"}
      choices={namedChoices(secrets)}
      value={asText(asObject(value).secretId) ?? ""}
      onChange={({ target }) => onChange(target.value ? { type: "secret_ref", secretId: target.value } : undefined)}
    />
  );
}
