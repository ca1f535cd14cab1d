import type { Merge } from "@/api/types";
import { Badge, type Tone } from "@/components/badge";

const STATUSES: Record<Merge["status"], [string, Tone]> = {
  queued: ["Queued", "neutral"],
  checking: ["Checking", "accent"],
  awaiting_approval: ["Awaits approval", "accent"],
  landing: ["Landing", "accent"],
  landed: ["Landed", "good"],
  pushed: ["Branch pushed", "good"],
  checked: ["Check passed", "good"],
  empty: ["Nothing to land", "neutral"],
  conflict: ["Conflict", "bad"],
  check_failed: ["Check failed", "bad"],
  unusable: ["Unusable", "bad"],
  rejected: ["Rejected", "bad"],
  withdrawn: ["Withdrawn", "neutral"],
  skipped: ["Skipped", "warn"],
};

/** Something outside the work keeps it from landing. */
export function isHeldUp({ problem, finishedAt }: Merge) {
  return !!problem && !finishedAt;
}

export function MergeStatusBadge({ merge }: { merge: Merge }) {
  if (isHeldUp(merge)) return <Badge tone="warn">Held up</Badge>;
  const [label, tone] = STATUSES[merge.status];
  return (
    <Badge tone={tone} live={merge.status === "checking" || merge.status === "landing"}>
      {label}
    </Badge>
  );
}

export function CommitId({ id }: { id: string }) {
  return (
    <code title={id} className="shrink-0 text-xs text-muted">
      {id.slice(0, 8)}
    </code>
  );
}
