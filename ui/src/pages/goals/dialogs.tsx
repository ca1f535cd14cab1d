import { api, withIds, inCompany } from "@/api/client";
import type { Goal, Milestone, Project } from "@/api/types";
import { DeleteButton } from "@/components/action-button";
import { FormDialog } from "@/components/dialog";
import { choicesOf, FieldRow, namedChoices, SelectField, TextAreaField, TextField } from "@/components/fields";
import { useMay } from "@/components/rights";
import { useDraft } from "@/lib/use-draft";
import { TeamField } from "@/records/team";
import { useAgents, useCompany } from "@/shell/company";

const GOAL_STATUSES: Goal["status"][] = ["planned", "active", "achieved", "cancelled"];
const PROJECT_STATUSES: Project["status"][] = ["backlog", "planned", "in_progress", "completed", "cancelled"];

const goalChoices = (goals: Goal[]) => goals.map(({ id, title }) => ({ value: id, label: title }));

/** Each dialog edits the record that it is given, or else creates one. */
interface Props {
  onClose: () => void;
}

export function GoalDialog({ goal, goals, onClose }: Props & { goal?: Goal; goals: Goal[] }) {
  const company = useCompany().id;
  const draft = useDraft<Pick<Goal, "title" | "description" | "status" | "parentId" | "ownerAgentId">>(
    goal ?? { title: "", description: null, status: "active", parentId: null, ownerAgentId: null },
  );
  const level = draft.values.parentId ? "team" : "company";
  const save = () =>
    goal
      ? api.PATCH("/api/goals/{goalId}", { ...withIds({ goalId: goal.id }), body: draft.edits })
      : api.POST("/api/companies/{companyId}/goals", { ...inCompany(company), body: { ...draft.values, level } });
  const remove = goal && (
    <DeleteButton
      name={goal.title}
      consequence="To keep it on record, cancel it instead."
      action={() => api.DELETE("/api/goals/{goalId}", withIds({ goalId: goal.id }))}
    />
  );
  return (
    <FormDialog
      title={goal ? "Edit goal" : "New goal"}
      submit="Save goal"
      action={save}
      extras={remove}
      onClose={onClose}
    >
      <TextField label="Title" required {...draft.text("title")} />
      <TextAreaField label="Description" {...draft.optional("description")} />
      <SelectField
        label="Part of"
        blank="No other goal"
        choices={goalChoices(goals.filter(({ id }) => id !== goal?.id))}
        {...draft.optional("parentId")}
      />
      <FieldRow>
        <SelectField label="Status" choices={choicesOf(GOAL_STATUSES)} {...draft.text("status")} />
        <SelectField
          label="Owner"
          blank="Nobody"
          choices={namedChoices(useAgents())}
          {...draft.optional("ownerAgentId")}
        />
      </FieldRow>
    </FormDialog>
  );
}

export function ProjectDialog({ project, goals, onClose }: Props & { project?: Project; goals: Goal[] }) {
  const company = useCompany().id;
  const draft = useDraft<
    Pick<Project, "name" | "description" | "status" | "goalId" | "leadAgentId" | "targetDate" | "reviewers">
  >(
    project ?? {
      name: "",
      description: null,
      status: "in_progress",
      goalId: goals[0]?.id ?? null,
      leadAgentId: null,
      targetDate: null,
      reviewers: null,
    },
  );
  const save = () =>
    project
      ? api.PATCH("/api/projects/{projectId}", { ...withIds({ projectId: project.id }), body: draft.edits })
      : api.POST("/api/companies/{companyId}/projects", { ...inCompany(company), body: draft.values });
  const maySetReviewers = useMay(project?.reviewers ? "board" : "member");
  const remove = project && (
    <DeleteButton
      name={project.name}
      consequence="To keep it on record, cancel it instead."
      action={() => api.DELETE("/api/projects/{projectId}", withIds({ projectId: project.id }))}
    />
  );
  return (
    <FormDialog
      title={project ? "Edit project" : "New project"}
      submit="Save project"
      action={save}
      extras={remove}
      onClose={onClose}
    >
      <TextField label="Name" required {...draft.text("name")} />
      <TextAreaField label="Description" {...draft.optional("description")} />
      <FieldRow>
        <SelectField label="Goal" blank="No goal" choices={goalChoices(goals)} {...draft.optional("goalId")} />
        <SelectField
          label="Lead"
          blank="Nobody"
          choices={namedChoices(useAgents())}
          {...draft.optional("leadAgentId")}
        />
      </FieldRow>
      <FieldRow>
        <SelectField label="Status" choices={choicesOf(PROJECT_STATUSES)} {...draft.text("status")} />
        <TextField label="Target date" type="date" {...draft.optional("targetDate")} />
      </FieldRow>
      <TeamField
        label="Reviewers of its issues"
        blank="No review is required"
        team={draft.values.reviewers}
        disabled={!maySetReviewers}
        onChange={(reviewers) => draft.set({ reviewers })}
      />
    </FormDialog>
  );
}

export function MilestoneDialog({
  milestone,
  projectId,
  onClose,
}: Props & { milestone?: Milestone; projectId: string }) {
  const draft = useDraft<Pick<Milestone, "name" | "description" | "targetDate">>(
    milestone ?? { name: "", description: null, targetDate: null },
  );
  const save = () =>
    milestone
      ? api.PATCH("/api/milestones/{milestoneId}", { ...withIds({ milestoneId: milestone.id }), body: draft.edits })
      : api.POST("/api/projects/{projectId}/milestones", { ...withIds({ projectId }), body: draft.values });
  const remove = milestone && (
    <DeleteButton
      name={milestone.name}
      consequence="Its issues stay in the project."
      action={() => api.DELETE("/api/milestones/{milestoneId}", withIds({ milestoneId: milestone.id }))}
    />
  );
  return (
    <FormDialog
      title={milestone ? "Edit milestone" : "New milestone"}
      submit="Save milestone"
      action={save}
      extras={remove}
      onClose={onClose}
    >
      <TextField label="Name" required {...draft.text("name")} />
      <TextAreaField label="Description" {...draft.optional("description")} />
      <TextField label="Target date" type="date" {...draft.optional("targetDate")} />
    </FormDialog>
  );
}
