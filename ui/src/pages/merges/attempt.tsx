import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Merge } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { Dialog, DialogButton } from "@/components/dialog";
import { Loaded, None } from "@/components/states";
import { Ago } from "@/components/time";
import { formatDuration } from "@/lib/format";
import { AgentLink } from "@/records/agent";
import { IssueLink } from "@/records/issue";
import { CommitId, isHeldUp, MergeStatusBadge } from "@/records/merge";

const ReviewDialog = lazy(() => import("../approvals/review-dialog"));

/** One attempt to land an issue. Without `namesIssue` it is among that issue's own. */
export function Attempt({ merge, namesIssue }: { merge: Merge; namesIssue?: boolean }) {
  const { issueIdentifier, issueTitle, attempt, agentId, resultCommit, checkMillis, conflicts, problem } = merge;
  const name = namesIssue ? `${issueIdentifier || "A deleted issue"} ${issueTitle}` : `Attempt ${attempt}`;
  return (
    <article aria-label={name} className="flex flex-wrap items-center gap-x-3 gap-y-2 px-3 py-2.5">
      <div className="flex min-w-0 flex-1 basis-64 flex-col gap-1">
        <p className="flex items-center gap-2">
          <MergeStatusBadge merge={merge} />
          {namesIssue && issueIdentifier ? (
            <IssueLink issue={issueIdentifier} tab="changes" className="truncate font-medium hover:underline">
              {name}
            </IssueLink>
          ) : (
            <span className="font-medium">{name}</span>
          )}
        </p>
        <p className="flex flex-wrap items-center gap-x-2.5 text-xs text-muted">
          {agentId && <AgentLink id={agentId} />}
          {namesIssue && attempt > 1 && <span>Attempt {attempt}</span>}
          {resultCommit && <CommitId id={resultCommit} />}
          {checkMillis !== null && <span>Checked in {formatDuration(checkMillis)}</span>}
          <Ago time={merge.finishedAt ?? merge.createdAt} />
        </p>
        {problem && <p className="line-clamp-6 wrap-anywhere whitespace-pre-line text-soft">{problem}</p>}
        {conflicts.length > 0 && <p className="line-clamp-3 font-mono text-xs wrap-anywhere">{conflicts.join(", ")}</p>}
      </div>
      <div className="ml-auto flex gap-1.5">
        <Actions merge={merge} />
      </div>
    </article>
  );
}

function Actions({ merge }: { merge: Merge }) {
  const { id: mergeId, approvalId, issueIdentifier } = merge;
  const consequence = "The issue is done and what it blocks can start, but its work is neither checked nor landed.";
  return (
    <>
      {(merge.checkMillis !== null || merge.status === "check_failed") && (
        <DialogButton
          needs="person"
          look="quiet"
          dialog={(close) => (
            <Dialog wide title={`The check of ${issueIdentifier}, attempt ${merge.attempt}`} onClose={close}>
              <CheckOutput mergeId={mergeId} />
            </Dialog>
          )}
        >
          Check output
        </DialogButton>
      )}
      {isHeldUp(merge) && (
        <>
          <ActionButton
            look="quiet"
            confirm={{ title: `Close ${issueIdentifier} without landing it?`, consequence, verb: "Close the issue" }}
            action={() => api.POST("/api/merges/{mergeId}/skip", withIds({ mergeId }))}
          >
            Skip
          </ActionButton>
          <ActionButton action={() => api.POST("/api/merges/{mergeId}/retry", withIds({ mergeId }))}>
            Retry now
          </ActionButton>
        </>
      )}
      {merge.status === "awaiting_approval" && approvalId && (
        <DialogButton
          look="primary"
          dialog={(close) => (
            <Suspense>
              <ReviewDialog id={approvalId} title={`Merge ${issueIdentifier}`} onClose={close} />
            </Suspense>
          )}
        >
          Review
        </DialogButton>
      )}
    </>
  );
}

export function CheckOutput({ mergeId }: { mergeId: string }) {
  const query = useQuery(
    read(["merge", mergeId], () => api.GET("/api/merges/{mergeId}", withIds({ mergeId })), ["merge"]),
  );
  return (
    <Loaded query={query}>
      {({ checkOutput }) =>
        checkOutput ? (
          // Reversed, so that it opens at its end, where a failure is.
          <div tabIndex={0} className="code-block flex max-h-[60vh] flex-col-reverse overflow-y-auto">
            <samp>{withoutColours(checkOutput)}</samp>
          </div>
        ) : (
          <None>The check printed nothing.</None>
        )
      }
    </Loaded>
  );
}

function withoutColours(output: string) {
  // eslint-disable-next-line no-control-regex -- a terminal's escape sequences begin with one
  return output.replace(/\x1b\[[0-?]*[ -/]*[@-~]/g, "");
}
