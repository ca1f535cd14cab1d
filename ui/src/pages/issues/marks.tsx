import type { Issue } from "@/api/types";
import { Badge } from "@/components/badge";
import { isOpen } from "@/records/issue";

/** What is happening to an issue that its status does not tell. */
export function StateMark({ issue }: { issue: Issue }) {
  if (issue.executionRunId)
    return (
      <Badge tone="good" live>
        Working
      </Badge>
    );
  if (issue.holdReason) return <Badge tone="bad">On hold</Badge>;
  return isOpen(issue) && !issue.dependencyReady ? <Badge>Waiting</Badge> : null;
}
