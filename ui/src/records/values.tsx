import { Fact } from "@/components/layout";
import { formatCents, formatMicros, formatValue, humanize } from "@/lib/format";
import { isBlank, type JsonObject } from "@/lib/json";
import { useAgent } from "@/shell/company";

/** What the server shows in place of a variable's value. Sent back under the same name, it keeps that value. */
export const HIDDEN = "***REDACTED***";

/** `assigneeAgentId` becomes "Assignee". */
export function fieldName(field: string) {
  return humanize(field.replace(/(?<=.)(AgentId|Id|Cents|Micros)$/, ""));
}

/** A field of any record, made readable by what its name says about it. */
export function FieldValue({ field, value }: { field: string; value: unknown }) {
  const agent = useAgent(typeof value === "string" ? value : undefined);
  if (isBlank(value)) return "none";
  if (agent) return agent.name;
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number" && field.endsWith("Cents")) return formatCents(value);
  if (typeof value === "number" && field.endsWith("Micros")) return formatMicros(value);
  if (typeof value === "string" && /^(status|priority|pauseReason)$/.test(field)) return humanize(value);
  return (
    <span className={typeof value === "object" ? "font-mono text-xs whitespace-pre-wrap" : "whitespace-pre-wrap"}>
      {formatValue(value)}
    </span>
  );
}

/** The fields of free JSON that have a value, as rows of `Facts`. */
export function JsonFacts({ object }: { object: JsonObject }) {
  return Object.entries(object)
    .filter(([, value]) => !isBlank(value))
    .map(([field, value]) => (
      <Fact key={field} name={fieldName(field)}>
        <FieldValue field={field} value={value} />
      </Fact>
    ));
}
