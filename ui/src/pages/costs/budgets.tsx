import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { api, reply, withIds } from "@/api/client";
import { budgetsQuery, projectsQuery } from "@/api/queries";
import type { Policy } from "@/api/types";
import { DialogButton, FormDialog } from "@/components/dialog";
import { FieldRow, labelledChoices, SelectField, TextField } from "@/components/fields";
import { Section } from "@/components/layout";
import { LoadedRows } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { type Metric, METRICS, unitOf, WINDOWS } from "@/records/budget";
import { useAgents, useCompany } from "@/shell/company";
import { BudgetRow, setBudget } from "./budget-row";
import { LimitField } from "./limit-field";

type Scope = Pick<Policy, "scopeType" | "scopeId">;

/** All of the company's budgets, or `only` those of one scope. */
export function Budgets({ only }: { only?: Scope }) {
  const policies = useQuery({
    ...budgetsQuery(useCompany().id),
    select: ({ policies }) => policies.filter(({ scopeId }) => !only || scopeId === only.scopeId),
  });
  const add = (
    <DialogButton look="quiet" icon={Plus} dialog={(close) => <NewBudget only={only} onClose={close} />}>
      Add budget
    </DialogButton>
  );
  const none = only?.scopeType === "agent" ? "Only the company's budget applies." : "There is no limit on spending.";
  return (
    <Section title={only ? "Budget" : "Budgets"} actions={add}>
      <LoadedRows query={policies} none={none}>
        {(policy) => <BudgetRow key={policy.id} policy={policy} />}
      </LoadedRows>
    </Section>
  );
}

function NewBudget({ only, onClose }: { only?: Scope; onClose: () => void }) {
  const company = useCompany();
  const projects = useQuery({ ...projectsQuery(company.id), enabled: !only }).data ?? [];
  const scopes = [
    { scopeType: "company" as const, value: company.id, label: "The whole company" },
    ...useAgents().map(({ id, name }) => ({ scopeType: "agent" as const, value: id, label: `Agent: ${name}` })),
    ...projects.map(({ id, name }) => ({ scopeType: "project" as const, value: id, label: `Project: ${name}` })),
    { scopeType: "issue" as const, value: "issue", label: "One issue" },
  ];
  const draft = useDraft<{
    scopeId: string;
    issue: string;
    metric: Metric;
    limit: string;
    windowKind: Policy["windowKind"];
    hours: string;
  }>({
    scopeId: only?.scopeId ?? company.id,
    issue: "",
    metric: "billed_cents",
    limit: "",
    windowKind: "calendar_month_utc",
    hours: "24",
  });
  const { scopeId, issue, metric, limit, windowKind, hours } = draft.values;
  const isRolling = windowKind === "rolling";
  const scopeType = only?.scopeType ?? scopes.find(({ value }) => value === scopeId)?.scopeType ?? "company";
  const findIssue = () => reply(api.GET("/api/issues/{issueId}", withIds({ issueId: issue.trim() })));
  const save = async () =>
    setBudget(company.id, {
      scopeType,
      scopeId: scopeId === "issue" ? String((await findIssue()).id) : scopeId,
      windowKind,
      metric,
      amount: unitOf(metric).fromText(limit),
      windowHours: isRolling ? Number(hours) : undefined,
    });
  return (
    <FormDialog title="Add a budget" submit="Save budget" action={save} onClose={onClose}>
      {!only && <SelectField label="For" choices={scopes} {...draft.text("scopeId")} />}
      {scopeId === "issue" && (
        <TextField label="Issue" placeholder={`${company.issuePrefix}-1`} required {...draft.text("issue")} />
      )}
      <SelectField label="Counts" choices={labelledChoices(METRICS)} {...draft.text("metric")} />
      <FieldRow>
        <LimitField label="Limit" metric={metric} required {...draft.text("limit")} />
        <SelectField
          label="Period"
          hint="It replaces a like budget for the same period."
          choices={labelledChoices(WINDOWS)}
          {...draft.text("windowKind")}
        />
      </FieldRow>
      {isRolling && (
        <TextField label="Length of the window (hours)" type="number" min="1" required {...draft.text("hours")} />
      )}
    </FormDialog>
  );
}
