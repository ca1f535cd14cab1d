import { createElement, Fragment } from "react";
import { Fact } from "@/components/layout";
import { formatCents, formatMicros, formatValue, humanize } from "@/lib/format";
import { isBlank, type JsonObject } from "@/lib/json";
import { useAgent, useMember } from "@/shell/company";
import { REFERENCES } from "./reference";

/** What the server shows in place of a variable's value. Sent back under the same name, it keeps that value. */
export const HIDDEN = "***REDACTED***";

const ID = /^[\da-f-]{36}$/;

/** Commas between these leave no doubt about where each ends. */
const isWord = (value: unknown) => typeof value === "string" && /^[\w.-]+$/.test(value);

/** `assigneeAgentId` becomes "Assignee". */
export function fieldName(field: string) {
  return humanize(field.replace(/(?<=.)(AgentId|UserId|IssueIds|Id|Cents|Micros)$/, "").replace(/Ids$/, "s"));
}

/** A field of any record, made readable by what its name says about it. */
export function FieldValue({ field, value }: { field: string; value: unknown }) {
  const agent = useAgent(typeof value === "string" ? value : undefined);
  const person = useMember(typeof value === "string" ? value : undefined);
  if (isBlank(value)) return "none";
  if (agent) return agent.name;
  if (person) return person.name;
  if (Array.isArray(value) && value.every(isWord)) {
    return value.map((item: unknown, at) => (
      <Fragment key={at}>
        {at > 0 && ", "}
        <FieldValue field={field} value={item} />
      </Fragment>
    ));
  }
  if (typeof value === "string" && ID.test(value) && Object.hasOwn(REFERENCES, field)) {
    return createElement(REFERENCES[field]!, { id: value });
  }
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "number" && field.endsWith("Cents")) return formatCents(value);
  if (typeof value === "number" && field.endsWith("Micros")) return formatMicros(value);
  if (typeof value === "string" && /^(status|priority|pauseReason|errorCode|contextMode)$/.test(field))
    return humanize(value);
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
