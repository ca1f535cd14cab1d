import { useInfiniteQuery } from "@tanstack/react-query";
import { api, withIds } from "@/api/client";
import { readPages } from "@/api/queries";
import type { RoutineRun } from "@/api/types";
import { Section } from "@/components/layout";
import { LoadedRows, ShowMore } from "@/components/states";
import { IssueLink } from "@/records/issue";
import { FiringBadge, formatSlot } from "@/records/routine";
import { RunLink } from "@/records/run";

const SOURCES: Record<RoutineRun["source"], string> = {
  schedule: "Schedule",
  manual: "By hand",
  api: "API",
  webhook: "Webhook",
};

const historyQuery = (routineId: string) =>
  readPages(
    ["routine history", routineId],
    (cursor) => api.GET("/api/routines/{routineId}/runs", withIds({ routineId }, { cursor, limit: 25 })),
    ["routine"],
  );

export function History({ routineId }: { routineId: string }) {
  const history = useInfiniteQuery(historyQuery(routineId));
  return (
    <Section title="History">
      <LoadedRows query={history} none="It has not fired yet.">
        {(firing) => <Row key={firing.id} firing={firing} />}
      </LoadedRows>
      <ShowMore query={history} className="self-center" />
    </Section>
  );
}

function Row({ firing }: { firing: RoutineRun }) {
  const { scheduledFor, triggeredAt, source, failureReason, linkedIssueId, heartbeatRunId } = firing;
  return (
    <div className="row">
      <div className="min-w-0 flex-1">
        <p className="tabular-nums">
          {formatSlot(scheduledFor ?? triggeredAt)} <span className="ml-1 text-xs text-muted">{SOURCES[source]}</span>
        </p>
        {failureReason && <p className="text-xs wrap-anywhere text-muted">{failureReason}</p>}
      </div>
      {linkedIssueId && (
        <IssueLink issue={linkedIssueId} className="link">
          Issue
        </IssueLink>
      )}
      {heartbeatRunId && (
        <RunLink id={heartbeatRunId} className="link">
          Run
        </RunLink>
      )}
      <FiringBadge firing={firing} />
    </div>
  );
}
