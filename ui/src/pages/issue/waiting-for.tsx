import { Link } from "@tanstack/react-router";
import { api, withIds } from "@/api/client";
import type { IssueDetail } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { buttonClass } from "@/components/button";
import { Notice } from "@/components/notice";
import { ProjectLink } from "@/records/project";
import { RunLink } from "@/records/run";
import { idsOf } from "@/records/team";
import { describeWait } from "@/records/waiting";
import { useMe } from "@/shell/company";
import { VerdictButtons } from "./verdict";

/** What must happen for the issue to move on, with a button where the board can make it happen. */
export function WaitingFor({ issue }: { issue: IssueDetail }) {
  const { waitingFor } = issue;
  if (!waitingFor) return null;
  const tone = issue.holdReason ? "warn" : issue.executionRunId ? "good" : "neutral";
  return (
    <Notice tone={tone} action={<NextStep issue={issue} />}>
      {describeWait(waitingFor)}
    </Notice>
  );
}

function NextStep({ issue }: { issue: IssueDetail }) {
  const { isBoard, userId = "" } = useMe();
  const reviewers = idsOf(issue.reviewers ?? issue.project?.reviewers);
  const mayReview = isBoard || reviewers.length === 0 || reviewers.includes(userId);
  if (issue.executionRunId) {
    return (
      <RunLink id={issue.executionRunId} className={buttonClass()}>
        Watch
      </RunLink>
    );
  }
  if (issue.holdReason) {
    return (
      <ActionButton
        needs="member"
        action={() =>
          api.PATCH("/api/issues/{issueId}", { ...withIds({ issueId: issue.id }), body: { status: "todo" } })
        }
      >
        Try again
      </ActionButton>
    );
  }
  if (issue.waitingFor?.kind === "budget") {
    return (
      <Link from="/$company" to="/$company/costs" className={buttonClass()}>
        See budgets
      </Link>
    );
  }
  if (issue.waitingFor?.kind === "merge" && issue.projectId) {
    return (
      <ProjectLink id={issue.projectId} tab="merges" className={buttonClass()}>
        See the queue
      </ProjectLink>
    );
  }
  if (issue.waitingFor?.kind === "no_worker" && issue.projectId) {
    return (
      <ProjectLink id={issue.projectId} className={buttonClass()}>
        See the workers
      </ProjectLink>
    );
  }
  if (issue.waitingFor?.kind === "review") return mayReview && <VerdictButtons issue={issue.identifier} />;
  if (issue.leaseExpiresAt) {
    return (
      <ActionButton
        action={() => api.POST("/api/issues/{issueId}/admin/force-release", withIds({ issueId: issue.id }))}
      >
        Release it
      </ActionButton>
    );
  }
  return null;
}
