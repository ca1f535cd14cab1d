import { api, inCompany, reply } from "@/api/client";
import type { Sums } from "@/api/types";
import { DAY_MS } from "@/lib/format";
import type { DaySpend } from "./spend-chart";

export interface ReportRow extends Sums {
  name: string;
  agentId?: string | null;
  /** An issue's identifier. */
  identifier?: string | null;
}

type Scope = ReturnType<typeof inCompany<{ from?: string }>>;

const COSTS = "/api/companies/{companyId}/costs";

async function named<Row extends Sums>(
  call: Promise<{ data?: Row[] }>,
  nameOf: (row: Row) => string,
): Promise<ReportRow[]> {
  return (await reply(call)).map((row) => ({ ...row, name: nameOf(row) }));
}

/** The ways to split spend. The rows of each add up to the total. */
export const BREAKDOWNS = [
  {
    value: "agent",
    label: "Agent",
    load: (scope: Scope) => named(api.GET(`${COSTS}/by-agent`, scope), (row) => row.agentName ?? "No agent"),
  },
  {
    value: "project",
    label: "Project",
    load: (scope: Scope) => named(api.GET(`${COSTS}/by-project`, scope), (row) => row.projectName ?? "No project"),
  },
  {
    value: "goal",
    label: "Goal",
    load: (scope: Scope) => named(api.GET(`${COSTS}/by-goal`, scope), (row) => row.goalTitle ?? "No goal"),
  },
  {
    value: "issue",
    label: "Issue",
    load: (scope: Scope) =>
      named(api.GET(`${COSTS}/by-issue`, scope), (row) =>
        row.identifier ? `${row.identifier} ${row.title}` : "Other work",
      ),
  },
  {
    value: "model",
    label: "Model",
    load: (scope: Scope) => named(api.GET(`${COSTS}/by-model`, scope), (row) => row.model ?? "No model"),
  },
  {
    value: "code",
    label: "Billing code",
    load: (scope: Scope) =>
      named(api.GET(`${COSTS}/by-billing-code`, scope), (row) => row.billingCode ?? "No billing code"),
  },
] as const;

export const loadDays = (scope: Scope) => named(api.GET(`${COSTS}/by-day`, scope), (row) => row.date);

const dayOf = (time: number) => new Date(time).toISOString().slice(0, 10);
const lastDays = (count: number) => (now: number) => dayOf(now - (count - 1) * DAY_MS);

/** `from` gives the period's first day, in UTC like the budgets. */
export const PERIODS = [
  { value: "month", label: "This month", from: (now: number) => `${dayOf(now).slice(0, 8)}01` },
  { value: "7", label: "7 days", from: lastDays(7) },
  { value: "30", label: "30 days", from: lastDays(30) },
  { value: "90", label: "90 days", from: lastDays(90) },
  { value: "all", label: "All time", from: () => undefined },
] as const;

const MOST_DAYS_CHARTED = 366;

/** Every day up to today, with those on which nothing was spent. */
export function everyDay(rows: ReportRow[], from: string | undefined, now: number): DaySpend[] {
  const spend = new Map(rows.map(({ name, costMicros }) => [name, costMicros]));
  const first = Date.parse(from ?? rows[0]?.name ?? dayOf(now));
  const count = Math.min(MOST_DAYS_CHARTED, Math.floor((now - first) / DAY_MS) + 1);
  return Array.from({ length: count }, (_, at) => dayOf(now - (count - 1 - at) * DAY_MS)).map((day) => ({
    day,
    micros: spend.get(day) ?? 0,
  }));
}
