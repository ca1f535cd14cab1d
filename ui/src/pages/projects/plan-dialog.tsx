import { useNavigate } from "@tanstack/react-router";
import { ListTree } from "lucide-react";
import { api, inCompany, reply } from "@/api/client";
import type { Project } from "@/api/types";
import { DialogButton, FormDialog } from "@/components/dialog";
import { CheckField, FieldRow, namedChoices, SelectField, TextAreaField } from "@/components/fields";
import { useDraft } from "@/lib/use-draft";
import { WorkersField } from "@/records/project";
import { useAgents, useCompany, useMe } from "@/shell/company";

/** Asks for a plan for one of these projects. */
export function PlanButton({ projects }: { projects: Project[] }) {
  const current = projects.filter(({ archivedAt }) => !archivedAt);
  if (current.length === 0) return null;
  return (
    <DialogButton
      needs="member"
      look="primary"
      icon={ListTree}
      dialog={(close) => <PlanDialog projects={current} onClose={close} />}
    >
      New plan
    </DialogButton>
  );
}

function PlanDialog({ projects, onClose }: { projects: Project[]; onClose: () => void }) {
  const company = useCompany().id;
  const navigate = useNavigate({ from: "/$company" });
  const draft = useDraft({
    goal: "",
    projectId: projects[0]?.id ?? "",
    plannerAgentId: null as string | null,
    workerAgentIds: undefined as string[] | undefined,
    autoApprove: false,
  });
  const { projectId, workerAgentIds } = draft.values;

  async function ask() {
    await reply(api.POST("/api/companies/{companyId}/plans", { ...inCompany(company), body: draft.values }));
    await navigate({ to: "/$company/projects/$project", params: { project: projectId } });
  }

  return (
    <FormDialog wide title="New plan" submit="Start planning" action={ask} onClose={onClose}>
      <TextAreaField
        label="What do you want?"
        hint="A planner studies the repository, and proposes issues for you to approve."
        placeholder="Let customers export their invoices as PDF."
        required
        {...draft.text("goal")}
      />
      <FieldRow>
        <SelectField
          label="Project"
          choices={namedChoices(projects)}
          value={projectId}
          onChange={({ target }) => draft.set({ projectId: target.value, workerAgentIds: undefined })}
        />
        <SelectField
          label="Planner"
          blank="The project's lead"
          choices={namedChoices(useAgents())}
          {...draft.optional("plannerAgentId")}
        />
      </FieldRow>
      <WorkersField
        blank="The company's engineers"
        workers={workerAgentIds ?? projects.find(({ id }) => id === projectId)?.workerAgentIds}
        onChange={(chosen) => draft.set({ workerAgentIds: chosen })}
      />
      {useMe().isBoard && (
        <CheckField
          label="Approve it in advance"
          hint="Work starts as soon as the plan is written. A plan that hires still waits for you."
          {...draft.flag("autoApprove")}
        />
      )}
    </FormDialog>
  );
}
