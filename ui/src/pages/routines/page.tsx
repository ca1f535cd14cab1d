import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { Archive, Pencil, Play } from "lucide-react";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Routine, RoutineDetail } from "@/api/types";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { DialogButton, FormDialog } from "@/components/dialog";
import { Fact, Facts, Rows, Section } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Loaded } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { Markdown } from "@/markdown/markdown";
import { AgentLink } from "@/records/agent";
import { IssueRow } from "@/records/issue";
import { CATCH_UP_POLICIES, MODES, OVERLAP_POLICIES, RoutineStatusBadge, updateRoutine } from "@/records/routine";
import { Page } from "@/shell/page";
import { RoutineDialog } from "./editing";
import { History } from "./history";
import { Triggers } from "./triggers";
import { defaultText, ValueField } from "./variables";

const route = getRouteApi("/$company/routines/$routine");

const routineQuery = (routineId: string) =>
  read(["routine", routineId], () => api.GET("/api/routines/{routineId}", withIds({ routineId })), [
    "routine",
    "issue",
  ]);

const run = (routineId: string, variables?: Record<string, string>) =>
  api.POST("/api/routines/{routineId}/run", { ...withIds({ routineId }), body: { variables } });

export default function RoutinePage() {
  const query = useQuery(routineQuery(route.useParams().routine));
  const routine = query.data;
  return (
    <Page
      under="Routines"
      title={routine?.title ?? "Routine"}
      width="narrow"
      actions={routine && <Actions routine={routine} />}
    >
      <Loaded query={query}>{(loaded) => <Details routine={loaded} />}</Loaded>
    </Page>
  );
}

function Actions({ routine }: { routine: Routine }) {
  const navigate = route.useNavigate();
  const { id, title, status, variables } = routine;
  const setStatus = (next: Routine["status"]) => () => updateRoutine(id, { status: next });

  async function remove() {
    await api.DELETE("/api/routines/{routineId}", withIds({ routineId: id }));
    await navigate({ to: "/$company/routines" });
  }

  const runNow =
    variables.length > 0 ? (
      <DialogButton look="primary" icon={Play} dialog={(close) => <RunDialog routine={routine} onClose={close} />}>
        Run now
      </DialogButton>
    ) : (
      <ActionButton look="primary" icon={Play} action={() => run(id)}>
        Run now
      </ActionButton>
    );
  return (
    <>
      <RoutineStatusBadge routine={routine} />
      {status !== "archived" && runNow}
      <ActionButton action={setStatus(status === "active" ? "paused" : "active")}>
        {status === "active" ? "Pause" : "Resume"}
      </ActionButton>
      <DialogButton
        icon={Pencil}
        label="Edit the routine"
        dialog={(close) => <RoutineDialog routine={routine} onClose={close} />}
      />
      {status !== "archived" && <ActionButton icon={Archive} label="Archive" action={setStatus("archived")} />}
      <DeleteButton name={title} consequence="Its triggers and history go too. Its issues stay." action={remove} />
    </>
  );
}

function RunDialog({ routine: { id, variables }, onClose }: { routine: Routine; onClose: () => void }) {
  const draft = useDraft(Object.fromEntries(variables.map((variable) => [variable.name, defaultText(variable)])));
  const given = Object.fromEntries(Object.entries(draft.values).filter(([, value]) => value));
  return (
    <FormDialog title="Run now" submit="Run" action={() => run(id, given)} onClose={onClose}>
      {variables.map((variable) => (
        <ValueField key={variable.name} variable={variable} {...draft.text(variable.name)} />
      ))}
    </FormDialog>
  );
}

function Details({ routine }: { routine: RoutineDetail }) {
  const { pauseReason, description, assigneeAgentId, activeIssue } = routine;
  return (
    <>
      {pauseReason && <Notice tone={routine.consecutiveFailures > 0 ? "bad" : "warn"}>{pauseReason}</Notice>}
      {description && <Markdown>{description}</Markdown>}
      <Facts>
        <Fact name="Agent">{assigneeAgentId ? <AgentLink id={assigneeAgentId} /> : "None yet"}</Fact>
        <Fact name="Each time">{MODES[routine.mode]}</Fact>
        <Fact name="If work is under way">{OVERLAP_POLICIES[routine.concurrencyPolicy]}</Fact>
        <Fact name="After downtime">{CATCH_UP_POLICIES[routine.catchUpPolicy]}</Fact>
      </Facts>
      {activeIssue && (
        <Section title="Under way">
          <Rows>
            <IssueRow issue={activeIssue} />
          </Rows>
        </Section>
      )}
      <Triggers routine={routine} />
      <History routineId={routine.id} />
    </>
  );
}
