import type { Approval } from "@/api/types";
import { Disclosure, Fact, Facts } from "@/components/layout";
import { Loaded } from "@/components/states";
import { asText } from "@/lib/json";
import { isUndecided } from "@/records/approval";
import { IssueLink } from "@/records/issue";
import { CommitId } from "@/records/merge";
import { CheckOutput } from "./attempt";
import { Commits, Files, useChanges } from "./changes";

/** What approving a merge would land. */
export default function MergeProposal({ approval }: { approval: Approval }) {
  const [issueId, mergeId, commit] = ["issueId", "mergeId", "commit"].map((field) => asText(approval.payload[field]));
  if (!issueId || !mergeId) return null;
  return (
    <>
      <Facts>
        <Fact name="Work of">
          <IssueLink issue={issueId} tab="changes" className="link">
            {asText(approval.payload.title) ?? "An issue"}
          </IssueLink>
        </Fact>
        {commit && (
          <Fact name="Lands as">
            <CommitId id={commit} />
          </Fact>
        )}
      </Facts>
      {/* After the decision, the issue's work may be other than what was decided on. */}
      {isUndecided(approval) && <Work issueId={issueId} mergeId={mergeId} />}
    </>
  );
}

function Work({ issueId, mergeId }: { issueId: string; mergeId: string }) {
  return (
    <Loaded query={useChanges(issueId)}>
      {(changes) => (
        <>
          {changes.headCommit && <Commits changes={changes} />}
          {changes.headCommit && <Files issueId={issueId} changes={changes} />}
          {changes.merges.some(({ id, checkMillis }) => id === mergeId && checkMillis !== null) ? (
            <Disclosure summary="The check passed">
              <CheckOutput mergeId={mergeId} />
            </Disclosure>
          ) : (
            <p className="text-muted">No check was run.</p>
          )}
        </>
      )}
    </Loaded>
  );
}
