import { Link } from "@tanstack/react-router";
import { CircleDollarSign, GitMerge, ListTree, type LucideIcon, Repeat, Stamp, UserPlus } from "lucide-react";
import type { ReactNode } from "react";
import type { Approval, ApprovalType } from "@/api/types";
import { Badge, type Tone } from "@/components/badge";
import { Ago } from "@/components/time";
import { asText } from "@/lib/json";

export const APPROVAL_KINDS: Record<ApprovalType, { label: string; phrase: string; icon: LucideIcon }> = {
  hire_agent: { label: "Hire", phrase: "a request to hire", icon: UserPlus },
  approve_ceo_strategy: { label: "Plan", phrase: "a plan", icon: ListTree },
  budget_override_required: { label: "Budget increase", phrase: "a request for more budget", icon: CircleDollarSign },
  merge: { label: "Merge", phrase: "a request to merge", icon: GitMerge },
  routine: { label: "Routine", phrase: "a proposal for a routine", icon: Repeat },
  request_board_approval: { label: "Request", phrase: "a request", icon: Stamp },
};

const STATUSES: Record<Approval["status"], [string, Tone]> = {
  pending: ["Waits for you", "accent"],
  revision_requested: ["Being revised", "warn"],
  approved: ["Approved", "good"],
  rejected: ["Rejected", "bad"],
  cancelled: ["Cancelled", "neutral"],
};

export function approvalTitle({ type, payload }: Approval) {
  const name = [payload.title, payload.name, payload.scopeName, payload.summary].map(asText).find(Boolean);
  return name ? `${APPROVAL_KINDS[type].label}: ${name.slice(0, 200)}` : APPROVAL_KINDS[type].label;
}

export function isUndecided({ status }: Approval) {
  return status === "pending" || status === "revision_requested";
}

export function ApprovalStatusBadge({ approval }: { approval: Approval }) {
  const [label, tone] = STATUSES[approval.status];
  return <Badge tone={tone}>{label}</Badge>;
}

export function ApprovalLink({ id, ...link }: { id: string; className?: string; children: ReactNode }) {
  return <Link from="/$company" to="/$company/approvals/$approval" params={{ approval: id }} {...link} />;
}

export function ApprovalRow({ approval }: { approval: Approval }) {
  const Icon = APPROVAL_KINDS[approval.type].icon;
  return (
    <ApprovalLink id={approval.id} className="row">
      <Icon className="text-muted" />
      <span className="flex-1 truncate">{approvalTitle(approval)}</span>
      <ApprovalStatusBadge approval={approval} />
      <span className="w-14 text-right text-xs max-sm:hidden">
        <Ago time={approval.updatedAt} />
      </span>
    </ApprovalLink>
  );
}
