import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import {
  BellOff,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleDollarSign,
  Eye,
  GitMerge,
  Hourglass,
  LockKeyhole,
  KeyRound,
  type LucideIcon,
  MessageCircleQuestion,
  OctagonPause,
  PackageOpen,
  Stamp,
  Unplug,
} from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { api, withIds } from "@/api/client";
import { attentionQuery } from "@/api/queries";
import type { AttentionItem } from "@/api/types";
import { useAction } from "@/api/use-action";
import { ActionButton } from "@/components/action-button";
import { type Tone, TONE_TEXT } from "@/components/badge";
import { Button, buttonClass, type Look } from "@/components/button";
import { DialogButton } from "@/components/dialog";
import { Rows, Section } from "@/components/layout";
import { Picker } from "@/components/picker";
import { ServerText } from "@/components/server-text";
import { Loaded } from "@/components/states";
import { Ago } from "@/components/time";
import { agentOptions } from "@/records/agent";
import { IssueLink } from "@/records/issue";
import { ProjectLink } from "@/records/project";
import { RoutineLink, updateRoutine } from "@/records/routine";
import { RunLink } from "@/records/run";
import { useAgents, useCompany, useMe } from "@/shell/company";
import { MissingSecret, StartImport } from "../packages/attention";
import { VerdictButtons } from "../issue/verdict";
import { RaiseBudget, resolveIncident } from "./raise-budget";

const ReviewDialog = lazy(() => import("../approvals/review-dialog"));
const QuestionDialog = lazy(() => import("../issue/question"));

const LOOKS: Record<AttentionItem["kind"], [LucideIcon, Tone]> = {
  budget_stop: [CircleDollarSign, "bad"],
  account_held: [KeyRound, "bad"],
  runtime_unusable: [Unplug, "bad"],
  runner_unavailable: [Unplug, "bad"],
  approval: [Stamp, "accent"],
  question: [MessageCircleQuestion, "accent"],
  issue_on_hold: [OctagonPause, "bad"],
  agent_error: [CircleAlert, "bad"],
  agent_paused: [CirclePause, "warn"],
  secret_missing: [LockKeyhole, "warn"],
  import_paused: [PackageOpen, "accent"],
  destination_failing: [BellOff, "bad"],
  routine_paused: [CirclePause, "bad"],
  merge_stuck: [GitMerge, "bad"],
  queue_stalled: [Hourglass, "bad"],
  issue_stalled: [Hourglass, "warn"],
  issue_unstarted: [CircleDashed, "warn"],
  issue_in_review: [Eye, "good"],
  budget_warning: [CircleDollarSign, "warn"],
};

/** For the other kinds, the buttons say all that there is to do. */
const NEEDS_ADVICE: AttentionItem["kind"][] = [
  "account_held",
  "runtime_unusable",
  "runner_unavailable",
  "issue_on_hold",
  "issue_stalled",
  "queue_stalled",
  "merge_stuck",
];

/** A large company has a thousand items, the most urgent first. */
const SHOWN_AT_A_TIME = 20;

export function Attention() {
  const query = useQuery(attentionQuery(useCompany().id));
  const [shown, setShown] = useState(SHOWN_AT_A_TIME);
  const rest = (query.data?.length ?? 0) - shown;
  return (
    <Section title="Needs you">
      <Rows>
        <Loaded query={query}>
          {(items) =>
            items.length === 0 ? (
              <p className="row py-4 text-soft">
                <CircleCheck className="text-good" /> Nothing needs you.
              </p>
            ) : (
              items.slice(0, shown).map((item) => <Item key={item.id} item={item} />)
            )
          }
        </Loaded>
      </Rows>
      {rest > 0 && <Button onClick={() => setShown(shown + SHOWN_AT_A_TIME)}>Show more ({rest} left)</Button>}
    </Section>
  );
}

function Item({ item }: { item: AttentionItem }) {
  const [Icon, tone] = LOOKS[item.kind];
  return (
    <article aria-label={item.title} className="flex flex-wrap items-center gap-x-3 gap-y-2 p-3">
      <div className="flex min-w-0 flex-1 basis-64 gap-3">
        <span
          className={clsx("flex size-8 shrink-0 items-center justify-center rounded-lg bg-current/10", TONE_TEXT[tone])}
        >
          <Icon />
        </span>
        <div className="min-w-0 wrap-anywhere">
          <p className="font-medium">
            {item.title}{" "}
            <span className="ml-1 text-xs font-normal">
              <Ago time={item.since} />
            </span>
          </p>
          <p className="line-clamp-3 whitespace-pre-line text-muted">
            <ServerText>{item.cause}</ServerText>
          </p>
          {NEEDS_ADVICE.includes(item.kind) && <p className="text-muted">{item.nextAction}</p>}
        </div>
      </div>
      <div className="ml-auto flex gap-1.5">
        <NextActions item={item} />
      </div>
    </article>
  );
}

function SettingsLink({ tab, look, ...link }: { tab: string; look?: Look; children: string }) {
  return <Link from="/$company" to="/$company/settings" search={{ tab }} className={buttonClass(look)} {...link} />;
}

function NextActions({ item }: { item: AttentionItem }) {
  const company = useCompany().id;
  const { isBoard, canWrite } = useMe();
  const { kind, title, incidentId, approvalId, interactionId, issueIdentifier: issue, runId, agentId } = item;
  if (incidentId) {
    return (
      <>
        <ActionButton look="quiet" action={() => resolveIncident(company, incidentId, { action: "keep_paused" })}>
          {kind === "budget_stop" ? "Leave stopped" : "Dismiss"}
        </ActionButton>
        <DialogButton
          look={kind === "budget_stop" ? "primary" : "plain"}
          data-row
          dialog={(close) => <RaiseBudget incidentId={incidentId} onClose={close} />}
        >
          Raise budget
        </DialogButton>
      </>
    );
  }
  if (item.secretId) return isBoard && <MissingSecret id={item.secretId} />;
  if (kind === "import_paused") return <StartImport />;
  if (agentId && (kind === "account_held" || kind === "runtime_unusable")) {
    return (
      <>
        {isBoard && (
          <SettingsLink tab="providers" look="quiet">
            Provider keys
          </SettingsLink>
        )}
        <ActionButton data-row action={() => api.POST("/api/agents/{agentId}/release", withIds({ agentId }))}>
          {kind === "account_held" ? "Release" : "Run anyway"}
        </ActionButton>
      </>
    );
  }
  if (kind === "queue_stalled" && item.projectId) {
    return (
      <ProjectLink id={item.projectId} data-row className={buttonClass()}>
        Open
      </ProjectLink>
    );
  }
  if (item.destinationId) {
    return (
      isBoard && (
        <SettingsLink tab="notifications" data-row>
          Open
        </SettingsLink>
      )
    );
  }
  if (approvalId) {
    return (
      <DialogButton
        needs="person"
        look="primary"
        data-row
        dialog={(close) => (
          <Suspense>
            <ReviewDialog id={approvalId} title={title} onClose={close} />
          </Suspense>
        )}
      >
        {isBoard ? "Review" : "Read"}
      </DialogButton>
    );
  }
  if (issue) {
    const tryAgain = () =>
      api.PATCH("/api/issues/{issueId}", { ...withIds({ issueId: issue }), body: { status: "todo" } });
    const wake = () =>
      api.POST("/api/agents/{agentId}/wakeup", {
        ...withIds({ agentId: agentId ?? "" }),
        body: { payload: { issueId: item.issueId } },
      });
    return (
      <>
        <IssueLink
          issue={issue}
          tab={kind === "merge_stuck" ? "changes" : undefined}
          data-row
          className={buttonClass("quiet")}
        >
          Open
        </IssueLink>
        {/* Whether a member is among its reviewers shows only on the issue's page. */}
        {kind === "issue_in_review" && isBoard && <VerdictButtons issue={issue} />}
        {interactionId && (
          <DialogButton
            needs="member"
            look="primary"
            dialog={(close) => (
              <Suspense>
                <QuestionDialog issueId={issue} id={interactionId} title={title} onClose={close} />
              </Suspense>
            )}
          >
            Answer
          </DialogButton>
        )}
        {kind === "issue_on_hold" && (
          <ActionButton needs="member" action={tryAgain}>
            Try again
          </ActionButton>
        )}
        {kind === "issue_stalled" && agentId && (
          <ActionButton needs="member" action={wake}>
            Wake the assignee
          </ActionButton>
        )}
        {kind === "issue_unstarted" && canWrite && <StartIssue issue={issue} assignee={agentId} />}
      </>
    );
  }
  if (item.routineId) {
    const { routineId } = item;
    return (
      <>
        <RoutineLink id={routineId} data-row className={buttonClass("quiet")}>
          Open
        </RoutineLink>
        <ActionButton action={() => updateRoutine(routineId, { status: "active" })}>Resume</ActionButton>
      </>
    );
  }
  if (runId) {
    return (
      <>
        <RunLink id={runId} data-row className={buttonClass("quiet")}>
          Read the run
        </RunLink>
        <ActionButton needs="member" action={() => api.POST("/api/heartbeat-runs/{runId}/retry", withIds({ runId }))}>
          Retry
        </ActionButton>
      </>
    );
  }
  return (
    agentId && (
      <ActionButton data-row action={() => api.POST("/api/agents/{agentId}/resume", withIds({ agentId }))}>
        Resume
      </ActionButton>
    )
  );
}

/** Moves an issue to todo, which wakes its assignee. If it has none, the board picks one. */
function StartIssue({ issue, assignee }: { issue: string; assignee: string | null | undefined }) {
  const options = agentOptions(useAgents());
  const start = (assigneeAgentId: string) =>
    api.PATCH("/api/issues/{issueId}", {
      ...withIds({ issueId: issue }),
      body: { status: "todo", assigneeAgentId, assigneeUserId: null },
    });
  const assign = useAction(start);
  if (assignee)
    return (
      <ActionButton needs="member" action={() => start(assignee)}>
        Start
      </ActionButton>
    );
  return (
    <Picker label="Assign to" options={options} onPick={assign.mutate}>
      Assign and start
    </Picker>
  );
}
