import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Approval } from "@/api/types";
import { Ago } from "@/components/time";
import { Author } from "@/records/agent";
import { APPROVAL_KINDS, ApprovalLink, ApprovalStatusBadge, approvalTitle } from "@/records/approval";
import { Decision } from "./decision";
import { ApprovalDetails } from "./details";

export const approvalQuery = (id: string) =>
  read(["approval", id], () => api.GET("/api/approvals/{approvalId}", withIds({ approvalId: id })), ["approval"]);

export function Requester({ approval }: { approval: Approval }) {
  return (
    <p className="text-muted">
      Asked by <Author agentId={approval.requestedByAgentId} userId={approval.requestedByUserId} />{" "}
      <Ago time={approval.createdAt} />
    </p>
  );
}

export function ApprovalCard({ approval }: { approval: Approval }) {
  const Icon = APPROVAL_KINDS[approval.type].icon;
  const title = approvalTitle(approval);
  return (
    <article aria-label={title} className="card flex flex-col gap-4 p-4">
      <header className="flex items-start gap-2.5">
        <Icon className="mt-1 text-muted" />
        <div className="min-w-0 flex-1">
          <h2 className="text-base font-semibold wrap-anywhere">
            <ApprovalLink id={approval.id} className="hover:underline">
              {title}
            </ApprovalLink>
          </h2>
          <Requester approval={approval} />
        </div>
        <ApprovalStatusBadge approval={approval} />
      </header>
      <ApprovalDetails approval={approval} />
      <Decision approval={approval} />
    </article>
  );
}
