import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import type { Run, RunStatus, WakeReason } from "@/api/types";
import { Badge, type Tone } from "@/components/badge";
import { Ago, Elapsed } from "@/components/time";
import { formatMicros } from "@/lib/format";
import { AgentName } from "./agent";

export const RUN_STATUSES: Record<RunStatus, [string, Tone]> = {
  queued: ["Waiting", "neutral"],
  running: ["Running", "good"],
  succeeded: ["Finished", "neutral"],
  failed: ["Failed", "bad"],
  cancelled: ["Cancelled", "warn"],
  timed_out: ["Timed out", "bad"],
  interrupted: ["Interrupted", "warn"],
};

export const WAKE_REASONS: Record<WakeReason, string> = {
  issue_assigned: "The issue was assigned",
  issue_checked_out: "The issue was checked out",
  issue_status_changed: "The issue's status changed",
  issue_commented: "Someone commented",
  issue_reopened_via_comment: "A comment reopened the issue",
  issue_comment_mentioned: "A comment mentioned the agent",
  issue_blockers_resolved: "The blockers were cleared",
  issue_children_completed: "The sub-issues were finished",
  issue_continuation_needed: "The issue was still in progress",
  missing_issue_comment: "The last run reported nothing",
  issue_time_reached: "The set time came",
  issue_lease_expired: "The lease on the issue ran out",
  review_requested: "The issue needed a review",
  review_changes_requested: "A reviewer sent the issue back",
  merge_conflict: "The work conflicted with the target branch",
  merge_failed: "The work did not land",
  question_asked: "The agent was asked a question",
  question_answered: "A question was settled",
  chat_message: "A message in a chat",
  approval_approved: "A request was approved",
  approval_rejected: "A request was rejected",
  approval_revision_requested: "The board asked for a revision",
  approval_cancelled: "A request was cancelled",
  approval_commented: "Someone commented on a request",
  report_failed: "An agent that reports to it failed",
  heartbeat_timer: "The timer ticked",
  routine_fired: "A routine fired",
  on_demand: "Started on demand",
  retry: "A retry of an earlier run",
  resumed: "Work resumed after a stop",
};

export function isUnfinished({ status }: { status: RunStatus }) {
  return status === "queued" || status === "running";
}

export function whyItRan({ causes: [first] }: Pick<Run, "causes">) {
  return WAKE_REASONS[first?.reason ?? "on_demand"];
}

export function RunStatusBadge({ status }: { status: RunStatus }) {
  const [label, tone] = RUN_STATUSES[status];
  return (
    <Badge tone={tone} live={status === "running"}>
      {label}
    </Badge>
  );
}

export function RunLink({ id, ...link }: { id: string; className?: string; children: ReactNode }) {
  return <Link from="/$company" to="/$company/runs/$run" params={{ run: id }} {...link} />;
}

/** A run in a list. `onIssue` is for that issue's own page, where the row says why it ran instead. */
export function RunRow({ run, onIssue }: { run: Run; onIssue?: boolean }) {
  return (
    <RunLink id={run.id} className="row @container">
      <span className={onIssue ? "flex max-w-32 shrink-0" : "flex w-24 shrink-0 @lg:w-36"}>
        <AgentName id={run.agentId} />
      </span>
      <span className="min-w-0 flex-1 truncate text-soft">
        {onIssue && <span className="text-muted">Run: </span>}
        {run.issueIdentifier && !onIssue ? `${run.issueIdentifier} ${run.issueTitle}` : whyItRan(run)}
      </span>
      <RunStatusBadge status={run.status} />
      <span className="hidden shrink-0 gap-2 text-right text-xs text-muted tabular-nums *:w-14 @lg:flex">
        <span>{run.startedAt && <Elapsed from={run.startedAt} to={run.finishedAt} />}</span>
        <span>{run.usageJson && formatMicros(run.usageJson.costMicros)}</span>
        <Ago time={run.startedAt ?? run.createdAt} />
      </span>
    </RunLink>
  );
}
