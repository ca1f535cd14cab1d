import { useQuery } from "@tanstack/react-query";
import { api, inCompany, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Issue, Project } from "@/api/types";
import { buttonClass } from "@/components/button";
import { Hint } from "@/components/fields";
import { Section } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Only } from "@/components/rights";
import { SettingsForm } from "@/components/settings-form";
import { LoadedRows } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { isUndecided } from "@/records/approval";
import { IssueRow, OPEN_STATUSES, PriorityIcon } from "@/records/issue";
import { ProjectLink, WorkersField } from "@/records/project";
import { describeWait } from "@/records/waiting";
import { ApprovalCard } from "../approvals/card";

/** From a request to the issues that wait for a worker. */
export function Work({ project }: { project: Project }) {
  const { id: projectId, companyId } = project;
  const filter = { projectId, originKind: "plan", status: OPEN_STATUSES };
  const plans = useQuery(
    read(["plans", projectId], () => api.GET("/api/companies/{companyId}/issues", inCompany(companyId, filter))),
  );
  const ready = useQuery(
    read(["ready-queue", projectId], () => api.GET("/api/projects/{projectId}/ready-queue", withIds({ projectId }))),
  );
  const stalled = ready.data?.find(({ waitingFor }) => waitingFor?.kind === "no_worker");
  return (
    <>
      {project.workspaces.length === 0 && (
        <Notice
          action={
            <Only needs="board">
              <ProjectLink id={projectId} tab="repository" className={buttonClass()}>
                Set one
              </ProjectLink>
            </Only>
          }
        >
          This project has no repository, so its work is neither checked nor merged.
        </Notice>
      )}
      <Section title="Plans">
        <LoadedRows query={plans} none="No plan is under way. Say what you want, and a planner divides it into issues.">
          {(plan) => (
            <div key={plan.id}>
              <IssueRow issue={plan} />
              {plan.waitingFor && (
                <p className="-mt-1.5 pr-3 pb-2 pl-9.5 text-muted">{describeWait(plan.waitingFor)}</p>
              )}
            </div>
          )}
        </LoadedRows>
        {plans.data
          ?.filter(({ waitingFor }) => waitingFor?.kind === "approval")
          .map((plan) => (
            <Proposals key={plan.id} plan={plan} />
          ))}
      </Section>
      <Section title="Ready queue">
        {stalled?.waitingFor && <Notice tone="warn">{`${stalled.identifier}: ${stalled.waitingFor.message}`}</Notice>}
        <LoadedRows query={ready} none="Nothing waits for a worker.">
          {(issue) => (
            <IssueRow key={issue.id} issue={issue}>
              <PriorityIcon priority={issue.priority} />
            </IssueRow>
          )}
        </LoadedRows>
      </Section>
      <Workers project={project} />
    </>
  );
}

function Proposals({ plan }: { plan: Issue }) {
  const path = withIds({ issueId: plan.id });
  const { data = [] } = useQuery(read(["proposals", plan.id], () => api.GET("/api/issues/{issueId}/approvals", path)));
  return data.filter(isUndecided).map((approval) => <ApprovalCard key={approval.id} approval={approval} />);
}

function Workers({ project }: { project: Project }) {
  const draft = useDraft({ workerAgentIds: project.workerAgentIds });
  const save = () =>
    api.PATCH("/api/projects/{projectId}", { ...withIds({ projectId: project.id }), body: draft.edits });
  return (
    <SettingsForm title="Workers" draft={draft} save={save}>
      <WorkersField
        blank="Nobody"
        workers={draft.values.workerAgentIds}
        onChange={(workerAgentIds) => draft.set({ workerAgentIds })}
      />
      <Hint>An idle worker takes the most urgent unassigned issue in Todo that nothing blocks.</Hint>
    </SettingsForm>
  );
}
