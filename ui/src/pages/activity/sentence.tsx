import { Link } from "@tanstack/react-router";
import type { Activity, ApprovalType } from "@/api/types";
import { formatMicros, humanize } from "@/lib/format";
import { asNumber, asObject, asText } from "@/lib/json";
import { AgentLink, Author } from "@/records/agent";
import { APPROVAL_KINDS, ApprovalLink } from "@/records/approval";
import { IssueLink } from "@/records/issue";
import { RoutineLink } from "@/records/routine";
import { RunLink } from "@/records/run";
import { useAgent } from "@/shell/company";

/** For the actions whose names do not read as a verb. Any other `thing.verb` reads as "verb thing". */
const VERBS: Partial<Record<Activity["action"], string>> = {
  "company.budget_updated": "set",
  "company.imported": "imported a package into",
  "project.budget_updated": "set",
  "agent.budget_updated": "set",
  "issue.budget_updated": "set",
  "company.snapshot_exported": "took a snapshot of",
  "company.snapshot_imported": "imported",
  "company.text_erased": "erased a text from",
  "agent.created": "hired",
  "agent.hire_created": "proposed to hire",
  "agent.approved": "approved the hire of",
  "agent.status_changed": "changed the status of",
  "agent.key_created": "made a key for",
  "agent.key_revoked": "revoked a key of",
  "agent.conversations_reset": "reset the conversations of",
  "agent.conversation_retired": "retired a conversation of",
  "agent.held": "put a hold on",
  "agent.released": "lifted a hold on",
  "issue.escalated": "called the manager to",
  "heartbeat.invoked": "queued",
  "heartbeat.merged": "added a cause to",
  "issue.lock_freed": "freed the lock on",
  "issue.admin_force_release": "forced the release of",
  "issue.held": "put a hold on",
  "issue.subscription_changed": "changed how they follow",
  "issue.comment_added": "commented on",
  "issue.blockers_updated": "changed the blockers of",
  "issue.labels_updated": "changed the labels of",
  "issue.document_created": "added a document to",
  "issue.document_updated": "revised a document of",
  "issue.document_deleted": "deleted a document of",
  "issue.attachment_added": "attached a file to",
  "issue.attachment_removed": "removed a file from",
  "issue.approval_linked": "linked a request to",
  "issue.approval_unlinked": "unlinked a request from",
  "issue.review_requested": "asked for a review of",
  "issue.review_approved": "approved",
  "issue.changes_requested": "sent back",
  "issue.question_asked": "asked a question on",
  "issue.question_resolved": "settled a question on",
  "chat.created": "started",
  "chat.message_added": "wrote in",
  "approval.created": "opened",
  "approval.revision_requested": "asked for a revision of",
  "approval.comment_added": "commented on",
  "destination.skipped": "skipped messages to",
  "destination.secret_rotated": "replaced the secret of",
  "destination.failed": "cannot reach",
  "destination.recovered": "again reaches",
  "routine.trigger_created": "added",
  "routine.trigger_updated": "changed",
  "routine.trigger_deleted": "deleted",
  "routine.secret_rotated": "rotated the secret of",
  "routine.run_triggered": "fired",
  "routine.run_skipped": "skipped a firing of",
  "routine.run_updated": "noted the outcome of",
  "plugin.configured": "changed the settings of",
  "plugin.logged": "left a note from",
  "plugin.event_emitted": "sent an event from",
  "plugin.tool_called": "called a tool of",
  "plugin.action_performed": "used",
  "runner.created": "added",
  "runner.joined": "let a machine join as",
  "runner.reinvited": "replaced the token of",
  "runner.deleted": "removed",
  "cost.reported": "booked",
  "budget.soft_threshold_crossed": "warned about",
  "budget.hard_threshold_crossed": "stopped work at",
  "budget.incident_closed": "closed an alert on",
};

const BUDGETS: Record<string, string> = {
  company: "the company's budget",
  project: "a project's budget",
  agent: "an agent's budget",
  issue: "an issue's budget",
};

const SUBJECT = "font-medium text-ink hover:underline";

/** An activity row in words: who did what to which record. */
export function Sentence({ row }: { row: Activity }) {
  const verb = VERBS[row.action] ?? humanize(row.action.split(".")[1] ?? "").toLowerCase();
  const actorOf = (type: Activity["actorType"]) => (row.actorType === type ? row.actorId : undefined);
  return (
    <p className="min-w-0 flex-1 pl-6 -indent-6 wrap-anywhere text-soft *:indent-0">
      <Author agentId={actorOf("agent")} userId={actorOf("user")} plugin={actorOf("plugin")} /> {verb}{" "}
      <Subject row={row} />
    </p>
  );
}

function BudgetName({ details }: Pick<Activity, "details">) {
  const agent = useAgent(asText(asObject(details?.record ?? details?.incident).scopeId));
  if (agent) return `${agent.name}'s budget`;
  return BUDGETS[asText(details?.subject) ?? ""] ?? "a budget";
}

function Subject({ row: { entityType, entityId, agentId, issueId, action, details } }: { row: Activity }) {
  const agent = useAgent(agentId);
  const name = asText(details?.subject) ?? "";
  if (action.endsWith(".deleted") && entityType === "issue") return name;
  switch (entityType) {
    case "issue":
      return (
        <IssueLink issue={entityId} className={SUBJECT}>
          {name}
        </IssueLink>
      );
    case "agent":
      return (
        <AgentLink id={entityId} className={SUBJECT}>
          {name}
        </AgentLink>
      );
    case "heartbeat_run":
      return (
        <RunLink id={entityId} className={SUBJECT}>
          a run{agent && ` of ${agent.name}`}
        </RunLink>
      );
    case "approval":
      return (
        <ApprovalLink id={entityId} className={SUBJECT}>
          {APPROVAL_KINDS[name as ApprovalType]?.phrase ?? "a request"}
        </ApprovalLink>
      );
    case "routine":
      return (
        <RoutineLink id={entityId} className={SUBJECT}>
          {/^routine\.(trigger|secret)_/.test(action) ? `a routine's trigger (${name})` : `the routine ${name}`}
        </RoutineLink>
      );
    case "budget_policy":
      return (
        <Link from="/$company" to="/$company/costs" className={SUBJECT}>
          <BudgetName details={details} />
        </Link>
      );
    case "user":
      return <span className="font-medium text-ink">{name}</span>;
    case "invitation":
      return `an invitation for a new ${name}`;
    case "merge":
      return (
        <IssueLink issue={issueId ?? ""} tab="changes" className={SUBJECT}>
          a merge ({name})
        </IssueLink>
      );
    case "note":
      return `a note of a ${name}`;
    case "chat":
      return name;
    case "cost_event":
      return `${formatMicros(asNumber(asObject(details?.record).costMicros ?? details?.costMicros) ?? 0)} for ${name}`;
    default:
      return (
        <>
          the {humanize(entityType).toLowerCase()} <span className="font-medium text-ink">{name}</span>
        </>
      );
  }
}
