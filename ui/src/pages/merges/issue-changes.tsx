import { GitBranch } from "lucide-react";
import { Rows, Section } from "@/components/layout";
import { Empty, Loaded } from "@/components/states";
import { Attempt } from "./attempt";
import { Commits, Files, useChanges } from "./changes";

/** An issue's attempts to land, its commits and its diff. */
export default function IssueChanges({ issueId }: { issueId: string }) {
  return (
    <Loaded query={useChanges(issueId)}>
      {(changes) => (
        <>
          {changes.merges.length > 0 && (
            <Section title="Merges">
              <Rows>
                {changes.merges.map((merge) => (
                  <Attempt key={merge.id} merge={merge} />
                ))}
              </Rows>
            </Section>
          )}
          {changes.headCommit ? (
            <>
              <Commits changes={changes} />
              <Files issueId={issueId} changes={changes} />
            </>
          ) : (
            <Empty icon={GitBranch} title="No commits">
              {changes.branch
                ? "What a run changes in the issue's working tree is shown here when the run ends."
                : "The issue's project has no repository."}
            </Empty>
          )}
        </>
      )}
    </Loaded>
  );
}
