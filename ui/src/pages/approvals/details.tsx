import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense } from "react";
import { budgetsQuery } from "@/api/queries";
import type { Approval, Policy } from "@/api/types";
import { Fact, Facts } from "@/components/layout";
import { asNumber, asText, type JsonObject, omit } from "@/lib/json";
import { Markdown } from "@/markdown/markdown";
import { isUndecided } from "@/records/approval";
import { unitOf, WINDOWS } from "@/records/budget";
import { JsonFacts } from "@/records/values";
import { AgentByName, HireFacts } from "./hire";
import { Plan } from "./plan";
import { RoutineFacts } from "./routine";

const MergeProposal = lazy(() => import("../merges/proposal"));

const PROSE = ["summary", "description", "plan", "reason", "body"];
const OVERRIDE_FIELDS = [
  "policyId",
  "scopeType",
  "scopeId",
  "scopeName",
  "metric",
  "windowKind",
  "budgetAmount",
  "observedAmount",
  "amount",
];

/** What exactly approving would change. Fields that Holdco does not know are shown too, as they came. */
export function ApprovalDetails({ approval }: { approval: Approval }) {
  const { type, payload } = approval;
  const proseFields = PROSE.filter((field) => asText(payload[field]));
  const rest = omit(payload, proseFields);
  const others = (object: JsonObject) => (
    <Facts>
      <JsonFacts object={omit(object, ["title"])} />
    </Facts>
  );
  const lists = ["agents", "issues"].filter((field) => Array.isArray(payload[field]));
  return (
    <div className="flex flex-col gap-3 [&>dl:empty]:hidden">
      {proseFields.map((field) => (
        <Markdown key={field}>{asText(payload[field]) ?? ""}</Markdown>
      ))}
      {type === "hire_agent" && <HireFacts hire={rest} />}
      {type === "approve_ceo_strategy" && (
        <>
          {others(omit(rest, lists))}
          <Plan approval={approval} />
        </>
      )}
      {type === "budget_override_required" && (
        <>
          <Override approval={approval} />
          {others(omit(rest, OVERRIDE_FIELDS))}
        </>
      )}
      {type === "merge" && (
        <Suspense>
          <MergeProposal approval={approval} />
        </Suspense>
      )}
      {type === "routine" && <RoutineFacts proposal={rest} />}
      {type === "request_board_approval" && others(rest)}
    </div>
  );
}

function Override({ approval }: { approval: Approval }) {
  const { payload } = approval;
  const window = (asText(payload.windowKind) ?? "calendar_month_utc") as Policy["windowKind"];
  const isOpen = isUndecided(approval);
  const policies = useQuery({ ...budgetsQuery(approval.companyId), enabled: isOpen }).data?.policies;
  const counted = payload.metric ?? "billed_cents";
  const policy = policies?.find(
    ({ scopeId, windowKind, metric }) => scopeId === payload.scopeId && windowKind === window && metric === counted,
  );
  const { format } = unitOf(counted);
  // While it is open, the figures come from the budget itself: an agent can write any into its payload.
  const [limit, spent] = isOpen
    ? [policy?.amount, policy?.observedAmount]
    : [asNumber(payload.budgetAmount), asNumber(payload.observedAmount)];
  const asked = asNumber(payload.amount);
  const describe = (amount: number | undefined) => (amount ? `${format(amount)} ${WINDOWS[window] ?? ""}` : "No limit");
  return (
    <Facts>
      <Fact name="Budget of">
        {payload.scopeType === "agent" ? (
          <AgentByName name={asText(payload.scopeId)} fallback="none" />
        ) : (
          (policy?.scopeName ?? `The ${asText(payload.scopeType) ?? "requester"}`)
        )}
      </Fact>
      {spent !== undefined && <Fact name="Spent">{format(spent)}</Fact>}
      {(isOpen ? policies : limit) && <Fact name="Old limit">{describe(limit)}</Fact>}
      {asked !== undefined && (
        <Fact name="New limit">
          <span className="font-semibold">{describe(asked)}</span>
        </Fact>
      )}
    </Facts>
  );
}
