import { X } from "lucide-react";
import type { IssueDetail, IssueOverview } from "@/api/types";
import { Button } from "@/components/button";
import { Rows, Section } from "@/components/layout";
import { Only } from "@/components/rights";
import { ApprovalRow } from "@/records/approval";
import { isOpen, type IssueBrief, IssueRow } from "@/records/issue";
import { useChangeIssues } from "../issues/use-change-issues";
import { BlockerGraph } from "./blocker-graph";

export function SubIssues({ issues }: { issues: IssueBrief[] }) {
  if (issues.length === 0) return null;
  const closed = issues.filter((child) => !isOpen(child)).length;
  return (
    <Section
      title="Sub-issues"
      actions={
        <span className="text-muted">
          {closed} of {issues.length} closed
        </span>
      }
    >
      <Rows>
        {issues.map((child) => (
          <IssueRow key={child.id} issue={child} />
        ))}
      </Rows>
    </Section>
  );
}

export function Approvals({ approvals }: Pick<IssueOverview, "approvals">) {
  if (approvals.length === 0) return null;
  return (
    <Section title="Approvals">
      <Rows>
        {approvals.map((approval) => (
          <ApprovalRow key={approval.id} approval={approval} />
        ))}
      </Rows>
    </Section>
  );
}

export function Blockers({ issue, graph }: { issue: IssueDetail; graph: IssueOverview["blockerGraph"] }) {
  const changeIssues = useChangeIssues();
  if (graph.edges.length === 0) return null;
  const remove = (blocker: string) =>
    changeIssues.mutate([[issue, { blockedByIssueIds: issue.blockedByIssueIds.filter((id) => id !== blocker) }]]);
  return (
    <Section title="Blockers">
      <Rows>
        <BlockerGraph graph={graph} currentId={issue.id} />
        {issue.blockedBy.map((blocker) => (
          <div key={blocker.id} className="flex items-center pr-1.5">
            <IssueRow issue={blocker} />
            <Only needs="member">
              <Button icon={X} label={`Stop waiting for ${blocker.identifier}`} onClick={() => remove(blocker.id)} />
            </Only>
          </div>
        ))}
      </Rows>
    </Section>
  );
}
