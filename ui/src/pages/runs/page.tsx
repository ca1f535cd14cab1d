import { useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { RotateCw, Square } from "lucide-react";
import { api, withIds, reply } from "@/api/client";
import { read } from "@/api/queries";
import type { Run } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { Fact, Facts } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Loaded } from "@/components/states";
import { Ago, Elapsed } from "@/components/time";
import { formatCount, formatMicros } from "@/lib/format";
import { AgentLink } from "@/records/agent";
import { ApprovalLink } from "@/records/approval";
import { IssueLink } from "@/records/issue";
import { isUnfinished, RunLink, RunStatusBadge, WAKE_REASONS } from "@/records/run";
import { RunnerLink } from "@/records/runner";
import { describeWait } from "@/records/waiting";
import { useAgent } from "@/shell/company";
import { Page } from "@/shell/page";
import { Transcript } from "./transcript";

export default function RunPage() {
  const id = useParams({ from: "/$company/runs/$run" }).run;
  const query = useQuery(read(["run", id], () => api.GET("/api/heartbeat-runs/{runId}", withIds({ runId: id }))));
  const agent = useAgent(query.data?.agentId);
  return (
    <Page
      under="Runs"
      title={agent ? `${agent.name}'s run` : "Run"}
      width="full"
      entity={query.data && { type: "run", id }}
      actions={query.data && <Actions run={query.data} />}
    >
      <Loaded query={query}>
        {(run) => (
          <>
            <div tabIndex={0} className="max-h-[45%] shrink-0 overflow-y-auto border-b">
              <Summary run={run} />
            </div>
            <Transcript run={run} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ run }: { run: Run }) {
  const navigate = useNavigate({ from: "/$company" });

  async function retry() {
    const next = await reply(api.POST("/api/heartbeat-runs/{runId}/retry", withIds({ runId: run.id })));
    await navigate({ to: "/$company/runs/$run", params: { run: next.id } });
  }

  return (
    <>
      <RunStatusBadge status={run.status} />
      {isUnfinished(run) ? (
        <ActionButton
          needs="member"
          look="danger"
          icon={Square}
          action={() => api.POST("/api/heartbeat-runs/{runId}/cancel", withIds({ runId: run.id }))}
        >
          Cancel run
        </ActionButton>
      ) : (
        run.status !== "succeeded" && (
          <ActionButton needs="member" icon={RotateCw} action={retry}>
            Retry
          </ActionButton>
        )
      )}
    </>
  );
}

function Summary({ run }: { run: Run }) {
  const usage = run.usageJson;
  const ending = run.signal ?? (run.exitCode ? `exit code ${run.exitCode}` : undefined);
  return (
    <div className="mx-auto flex max-w-4xl flex-col gap-3 p-3 md:px-6 md:py-4">
      {run.error && <Notice tone={run.status === "cancelled" ? "neutral" : "bad"}>{run.error}</Notice>}
      {run.waitingFor && <Notice>{describeWait(run.waitingFor)}</Notice>}
      <div className="grid gap-x-8 gap-y-1.5 sm:grid-cols-[3fr_2fr] sm:items-start">
        <Facts>
          <Fact name="Agent">
            <AgentLink id={run.agentId} />
          </Fact>
          {run.issueIdentifier && (
            <Fact name="Issue">
              <IssueLink issue={run.issueIdentifier} className="link">
                {run.issueIdentifier} {run.issueTitle}
              </IssueLink>
            </Fact>
          )}
          <Fact name="Why">
            {run.causes.map(({ reason, note, approvalId }, at) => (
              <p key={at}>
                {WAKE_REASONS[reason]}. <span className="text-muted">{note}</span>{" "}
                {approvalId && (
                  <ApprovalLink id={approvalId} className="link">
                    See the request
                  </ApprovalLink>
                )}
              </p>
            ))}
            {run.retryOfRunId && (
              <RunLink id={run.retryOfRunId} className="link">
                See the earlier run
              </RunLink>
            )}
          </Fact>
        </Facts>
        <Facts>
          {run.startedAt && (
            <Fact name="Time">
              <Elapsed from={run.startedAt} to={run.finishedAt} />, started <Ago time={run.startedAt} />
            </Fact>
          )}
          {run.runnerId && (
            <Fact name="Runner">
              <RunnerLink id={run.runnerId} />
            </Fact>
          )}
          <Fact name="Cost">{formatMicros(usage?.costMicros ?? 0)}</Fact>
          {usage && (
            <Fact name="Tokens">
              {formatCount(usage.inputTokens)} in, {formatCount(usage.outputTokens)} out,{" "}
              {formatCount(usage.cachedInputTokens + usage.cacheWriteTokens)} cached
            </Fact>
          )}
          {ending && <Fact name="Ended by">{ending}</Fact>}
        </Facts>
      </div>
    </div>
  );
}
