import { Pencil } from "lucide-react";
import { useState } from "react";
import { api, inCompany } from "@/api/client";
import type { Policy, PolicyFields } from "@/api/types";
import { DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { Button } from "@/components/button";
import { CheckField, FieldRow, Hint, TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { Meter } from "@/components/meter";
import { Only } from "@/components/rights";
import { useDraft } from "@/lib/use-draft";
import { useNow } from "@/lib/use-now";
import { describeWindow, forecast, isForEach, spendTone, unitOf } from "@/records/budget";
import { useCompany } from "@/shell/company";
import { LimitField } from "./limit-field";

export function setBudget(company: string, body: PolicyFields) {
  return api.POST("/api/companies/{companyId}/budgets/policies", { ...inCompany(company), body });
}

/** Spend against one budget, whose limit is edited in place. */
export function BudgetRow({ policy }: { policy: Policy }) {
  const [editing, setEditing] = useState(false);
  const outlook = forecast(policy, useCompany().createdAt, useNow());
  const { scopeName, observedAmount: spent, amount } = policy;
  const { format } = unitOf(policy.metric);
  return (
    <div role="group" aria-label={`Budget of ${scopeName}`} className="flex flex-col gap-1.5 px-3 pt-1.5 pb-3">
      <div className="flex items-center gap-2">
        <span className="truncate font-medium">{scopeName}</span>
        {policy.paused && <Badge tone="bad">Stopped</Badge>}
        {!policy.hardStopEnabled && <Badge>Only warns</Badge>}
        <Only needs="board">
          <Button
            icon={Pencil}
            label={`Edit the budget of ${scopeName}`}
            aria-expanded={editing}
            onClick={() => setEditing(!editing)}
            className="-mr-1.5 ml-auto"
          />
        </Only>
      </div>
      <p className="-mt-1.5 text-muted tabular-nums">
        {isForEach(policy) ? (
          "At most "
        ) : (
          <>
            <span className="font-semibold text-ink">{format(spent)}</span> of{" "}
          </>
        )}
        {format(amount)} {describeWindow(policy)}
      </p>
      {!isForEach(policy) && (
        <>
          <Meter label="Spent" value={spent} most={amount} tone={spendTone(spent, amount, policy.warnPercent)} />
          <Hint>{outlook}</Hint>
        </>
      )}
      {editing && <BudgetForm policy={policy} onClose={() => setEditing(false)} />}
    </div>
  );
}

function BudgetForm({ policy, onClose }: { policy: Policy; onClose: () => void }) {
  const { companyId, scopeType, scopeId, scopeName, metric, windowKind, hardStopEnabled } = policy;
  const unit = unitOf(metric);
  const draft = useDraft({
    limit: unit.toText(policy.amount),
    warnPercent: String(policy.warnPercent),
    hardStopEnabled,
  });
  const { limit, warnPercent, ...flags } = draft.values;
  const save = (amount: number) =>
    setBudget(companyId, {
      scopeType,
      scopeId,
      metric,
      windowKind,
      amount,
      warnPercent: Number(warnPercent),
      ...flags,
    });
  const remove = () =>
    scopeType === "company" && metric === "billed_cents" && windowKind === "calendar_month_utc"
      ? api.PATCH("/api/companies/{companyId}", { ...inCompany(companyId), body: { budgetUnlimited: true } })
      : save(0);
  return (
    <Form
      submit="Save budget"
      action={() => save(unit.fromText(limit))}
      onSaved={onClose}
      onCancel={onClose}
      className="mt-2"
      extras={
        <DeleteButton
          verb="Remove"
          name={`the budget of ${scopeName}`}
          consequence="Spending is then not stopped at this limit."
          action={remove}
        />
      }
    >
      <FieldRow>
        <LimitField label="Limit" metric={metric} required autoFocus {...draft.text("limit")} />
        <TextField label="Warn at (%)" type="number" min="1" max="100" required {...draft.text("warnPercent")} />
      </FieldRow>
      {!isForEach(policy) && <CheckField label="Stop work at the limit" {...draft.flag("hardStopEnabled")} />}
    </Form>
  );
}
