import { Check } from "lucide-react";
import { toast } from "sonner";
import { api, withIds } from "@/api/client";
import type { Approval } from "@/api/types";
import { useAction } from "@/api/use-action";
import { Button } from "@/components/button";
import { TextAreaField } from "@/components/fields";
import { Notice } from "@/components/notice";
import { useMay } from "@/components/rights";
import { asNumber } from "@/lib/json";
import { useDraft } from "@/lib/use-draft";
import { isUndecided } from "@/records/approval";
import { unitOf } from "@/records/budget";
import { LimitField } from "../costs/limit-field";

type Verdict = "approve" | "reject" | "request-revision";

const OUTCOMES: Record<Verdict, string> = {
  approve: "Approved",
  reject: "Rejected",
  "request-revision": "Sent back for a revision",
};

/** The board's three answers, with a note to the requester. Once it is decided, only that note. */
export function Decision({ approval, onDecided }: { approval: Approval; onDecided?: () => void }) {
  const isOverride = approval.type === "budget_override_required";
  const { metric } = approval.payload;
  const unit = unitOf(metric);
  const draft = useDraft({ note: "", limit: unit.toText(asNumber(approval.payload.amount) ?? 0) });
  const { note, limit } = draft.values;
  const decide = useAction(
    async (verdict: Verdict) => {
      const amount = verdict === "approve" && draft.edits.limit !== undefined ? unit.fromText(limit) : undefined;
      await api.POST(`/api/approvals/{approvalId}/${verdict}`, {
        ...withIds({ approvalId: approval.id }),
        body: { decisionNote: note || undefined, amount },
      });
      toast.success(OUTCOMES[verdict]);
      draft.reset();
      onDecided?.();
    },
    { showsError: true },
  );
  const answer = (verdict: Verdict) => ({
    busy: decide.isPending && decide.variables === verdict,
    disabled: decide.isPending,
    onClick: () => decide.mutate(verdict),
  });
  const lastNote = approval.decisionNote && <Notice>{approval.decisionNote}</Notice>;
  if (!useMay("board") || !isUndecided(approval)) return lastNote;
  return (
    <div className="flex flex-col gap-3 border-t pt-3">
      {lastNote}
      {isOverride && (
        <LimitField label="Raise the limit to" metric={metric} className="max-w-40" {...draft.text("limit")} />
      )}
      <TextAreaField
        label="Note"
        placeholder={approval.requestedByAgentId ? "Optional. The agent reads it." : "Optional, for the record."}
        className="min-h-8!"
        {...draft.text("note")}
      />
      {decide.error && <Notice tone="bad">{decide.error.message}</Notice>}
      <div className="flex flex-wrap justify-end gap-2">
        <Button look="danger" {...answer("reject")}>
          Reject
        </Button>
        {approval.status === "pending" && approval.requestedByAgentId && (
          <Button {...answer("request-revision")}>Ask for a revision</Button>
        )}
        <Button look="primary" icon={Check} {...answer("approve")}>
          Approve
        </Button>
      </div>
    </div>
  );
}
