import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { api, inCompany, reply } from "@/api/client";
import { projectsQuery } from "@/api/queries";
import type { Routine, RoutineFields } from "@/api/types";
import { FormDialog } from "@/components/dialog";
import { FieldRow, labelledChoices, namedChoices, SelectField, TextAreaField, TextField } from "@/components/fields";
import { Disclosure } from "@/components/layout";
import { localTimezone } from "@/components/timezone-field";
import { useDraft } from "@/lib/use-draft";
import { PRIORITY_OPTIONS } from "@/records/issue";
import { CATCH_UP_POLICIES, MODES, OVERLAP_POLICIES, updateRoutine } from "@/records/routine";
import { useAgents, useCompany } from "@/shell/company";
import { ScheduleFields } from "./schedule";
import { VariableList } from "./variables";

type Fields = Pick<Routine, Exclude<keyof RoutineFields, "status" | "schedules">>;

const BLANK: Fields = {
  title: "",
  description: null,
  mode: "create_issue",
  assigneeAgentId: null,
  projectId: null,
  goalId: null,
  parentIssueId: null,
  priority: "medium",
  concurrencyPolicy: "coalesce_if_active",
  catchUpPolicy: "skip_missed",
  variables: [],
};

/** Edits the routine that it is given, or else creates one with its first schedule. */
export function RoutineDialog({ routine, onClose }: { routine?: Routine; onClose: () => void }) {
  const company = useCompany().id;
  const navigate = useNavigate({ from: "/$company" });
  const projects = useQuery(projectsQuery(company)).data;
  const draft = useDraft<Fields>(routine ?? BLANK);
  const schedule = useDraft({ cronExpression: "", timezone: localTimezone() });
  const makesIssues = draft.values.mode === "create_issue";

  async function save() {
    const place = makesIssues ? {} : { projectId: null, goalId: null, parentIssueId: null };
    if (routine) return updateRoutine(routine.id, { ...draft.edits, ...place });
    const body = { ...draft.values, ...place, schedules: schedule.values.cronExpression ? [schedule.values] : [] };
    const { id } = await reply(api.POST("/api/companies/{companyId}/routines", { ...inCompany(company), body }));
    return navigate({ to: "/$company/routines/$routine", params: { routine: id } });
  }

  return (
    <FormDialog
      title={routine ? "Edit routine" : "New routine"}
      submit="Save routine"
      wide
      action={save}
      onClose={onClose}
    >
      <TextField label="Title" required {...draft.text("title")} />
      <TextAreaField
        label="What to do"
        hint="Here and in the title, {{date}}, {{timestamp}} and your own variables are filled in."
        {...draft.optional("description")}
      />
      <FieldRow>
        <SelectField
          label="Agent"
          blank="Choose an agent"
          required
          choices={namedChoices(useAgents())}
          {...draft.optional("assigneeAgentId")}
        />
        <SelectField label="Each time" choices={labelledChoices(MODES)} {...draft.text("mode")} />
      </FieldRow>
      {!routine && <ScheduleFields draft={schedule} />}
      <Disclosure summary="More settings">
        {makesIssues && (
          <FieldRow>
            <SelectField
              label="Project"
              blank="No project"
              choices={namedChoices(projects)}
              {...draft.optional("projectId")}
            />
            <SelectField label="Priority" choices={PRIORITY_OPTIONS} {...draft.text("priority")} />
          </FieldRow>
        )}
        <FieldRow>
          <SelectField
            label="If earlier work is under way"
            choices={labelledChoices(OVERLAP_POLICIES)}
            {...draft.text("concurrencyPolicy")}
          />
          <SelectField
            label="After downtime"
            choices={labelledChoices(CATCH_UP_POLICIES)}
            {...draft.text("catchUpPolicy")}
          />
        </FieldRow>
        <VariableList variables={draft.values.variables} onChange={(variables) => draft.set({ variables })} />
      </Disclosure>
    </FormDialog>
  );
}
