import { ArrowRight } from "lucide-react";
import type { Activity } from "@/api/types";
import { Fact, Facts } from "@/components/layout";
import { TextDiff } from "@/components/text-diff";
import { formatValue, humanize } from "@/lib/format";
import { asObject, isBlank, omit } from "@/lib/json";
import { FieldValue, fieldName, JsonFacts } from "@/records/values";
import { PastStateButton } from "./past-state";

const LONGEST_IN_LINE = 80;
/** Stamps and locks that the server keeps for itself. The full record shows them. */
const BOOKKEEPING = /At$|RunId$|^(requestedByAgentId|decidedByUserId|usageJson|causes|errorCode)$/;

function changesOf({ details }: Activity) {
  return Object.entries(asObject(details?.changes)).map(([field, change]) => {
    const { from, to } = asObject(change);
    const isLong = !field.endsWith("Ids") && [from, to].some((value) => formatValue(value).length > LONGEST_IN_LINE);
    return { field, from, to, isLong };
  });
}

function OldAndNew({ field, from, to }: { field: string; from: unknown; to: unknown }) {
  return (
    <span className="inline-flex flex-wrap items-center gap-x-1">
      <span className="text-muted">
        <FieldValue field={field} value={from} />
      </span>
      <ArrowRight role="img" aria-hidden={false} aria-label="became" className="size-3 text-muted" />
      <span className="text-ink">
        <FieldValue field={field} value={to} />
      </span>
    </span>
  );
}

/** The changes that a person would ask about, in a line. */
export function BriefChanges({ row }: { row: Activity }) {
  const changes = changesOf(row).filter(({ field }) => !BOOKKEEPING.test(field));
  if (changes.length === 0) return null;
  return (
    <p className="flex flex-wrap gap-x-4 text-xs wrap-anywhere text-muted">
      {changes.map(({ isLong, ...change }) => (
        <span key={change.field}>
          {fieldName(change.field)}: {isLong ? "changed" : <OldAndNew {...change} />}
        </span>
      ))}
    </p>
  );
}

/** All that the row records. */
export function FullRecord({ row }: { row: Activity }) {
  const text = (value: unknown) => (isBlank(value) ? "" : formatValue(value));
  return (
    <div className="card my-1 p-3 text-xs">
      <Facts>
        {changesOf(row).map(({ isLong, ...change }) => (
          <Fact key={change.field} name={fieldName(change.field)}>
            {isLong ? <TextDiff before={text(change.from)} after={text(change.to)} /> : <OldAndNew {...change} />}
          </Fact>
        ))}
        <JsonFacts
          object={{
            ...omit(row.details ?? {}, ["changes", "subject", "record"]),
            ...omit(asObject(row.details?.record), ["id", "companyId", "createdAt", "updatedAt"]),
          }}
        />
        <Fact name="Entry">
          {row.seq}, {humanize(row.action).toLowerCase()}, {new Date(row.createdAt).toLocaleString()}
        </Fact>
        <Fact name="Hash">
          <code>{row.hash}</code>
        </Fact>
      </Facts>
      <PastStateButton row={row} />
    </div>
  );
}
