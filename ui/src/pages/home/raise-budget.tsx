import { useQuery } from "@tanstack/react-query";
import { api, withIds } from "@/api/client";
import { budgetsQuery } from "@/api/queries";
import type { Resolution } from "@/api/types";
import { FormDialog } from "@/components/dialog";
import { Fact, Facts } from "@/components/layout";
import { useDraft } from "@/lib/use-draft";
import { describeWindow, unitOf } from "@/records/budget";
import { useCompany } from "@/shell/company";
import { LimitField } from "../costs/limit-field";

export function resolveIncident(companyId: string, incidentId: string, body: Resolution) {
  return api.POST("/api/companies/{companyId}/budget-incidents/{incidentId}/resolve", {
    ...withIds({ companyId, incidentId }),
    body,
  });
}

export function RaiseBudget({ incidentId, onClose }: { incidentId: string; onClose: () => void }) {
  const company = useCompany().id;
  const overview = useQuery(budgetsQuery(company)).data;
  const incident = overview?.activeIncidents.find(({ id }) => id === incidentId);
  const policy = overview?.policies.find(({ id }) => id === incident?.policyId);
  const suggestion = policy
    ? Math.ceil(Math.max(policy.amount, policy.observedAmount + (policy.neededAmount ?? 0)) + policy.amount / 2)
    : 0;
  const unit = unitOf(policy?.metric);
  const draft = useDraft({ limit: unit.toText(suggestion) });
  const raise = () =>
    resolveIncident(company, incidentId, {
      action: "raise_budget_and_resume",
      amount: unit.fromText(draft.values.limit),
    });
  return (
    <FormDialog title="Raise the budget" submit="Raise" done="Budget raised" action={raise} onClose={onClose}>
      {policy && (
        <Facts>
          <Fact name="Budget of">{policy.scopeName}</Fact>
          <Fact name="Spent">{unit.format(policy.observedAmount)}</Fact>
          <Fact name="Old limit">
            {unit.format(policy.amount)} {describeWindow(policy)}
          </Fact>
        </Facts>
      )}
      <LimitField
        label="New limit"
        metric={policy?.metric}
        hint="Work that was stopped goes on by itself."
        required
        {...draft.text("limit")}
      />
    </FormDialog>
  );
}
