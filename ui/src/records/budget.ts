import type { Policy } from "@/api/types";
import type { Tone } from "@/components/badge";
import { DAY_MS, formatCents, formatDay, plural, toCents, toDollarText } from "@/lib/format";

export const WINDOWS: Record<Policy["windowKind"], string> = {
  calendar_day_utc: "a day",
  calendar_week_utc: "a week",
  calendar_month_utc: "a month",
  rolling: "in a rolling window",
  lifetime: "in all",
  per_run: "for each run",
  per_issue: "for each issue",
};

/** Such a limit has no spend of its own. */
export function isForEach({ windowKind }: Pick<Policy, "windowKind">) {
  return windowKind === "per_run" || windowKind === "per_issue";
}

export type Metric = Policy["metric"];

export const METRICS: Record<Metric, string> = { billed_cents: "Money", tokens: "Tokens", runs: "Runs" };

/** A budget's amounts are cents, tokens or runs. Money is typed in dollars. */
export function unitOf(metric: unknown) {
  if (metric !== "tokens" && metric !== "runs") {
    return { sign: "$", step: "0.01", format: formatCents, toText: toDollarText, fromText: toCents };
  }
  const format = (count: number) => plural(count, metric.slice(0, -1));
  return { sign: metric, step: "1", format, toText: (count: number) => String(count || ""), fromText: Number };
}

export function describeWindow({ windowKind, windowHours }: Pick<Policy, "windowKind" | "windowHours">) {
  return windowHours ? `in any ${windowHours} hours` : WINDOWS[windowKind];
}

export function spendTone(spent: number, limit: number, warnPercent = 80): Tone {
  if (spent >= limit) return "bad";
  return spent * 100 >= limit * warnPercent ? "warn" : "accent";
}

const HOUR_MS = 3_600_000;

/** When a budget runs out, if spending goes on at its average rate so far. */
export function forecast(policy: Policy, companyCreatedAt: string, now: number) {
  const { amount, observedAmount, windowStart, windowEnd, windowKind } = policy;
  const renewal = windowEnd && `It starts afresh on ${formatDay(windowEnd)}.`;
  if (observedAmount >= amount) return `Used up. ${renewal ?? ""}`;
  if (policy.neededAmount != null) {
    return `Going on could cost ${unitOf(policy.metric).format(policy.neededAmount)}, and less is left. ${renewal ?? ""}`;
  }
  if (observedAmount === 0) return "Nothing spent yet.";
  // Old spend leaves a rolling window as fast as new spend enters it.
  if (windowKind === "rolling") return "At this rate it does not run out.";
  const start = Math.max(Date.parse(companyCreatedAt), windowStart ? Date.parse(windowStart) : 0);
  // The first minutes of a period say little about the rest of it.
  const elapsed = Math.max(now - start, windowKind === "calendar_day_utc" ? HOUR_MS : DAY_MS);
  const runsOut = now + (elapsed * (amount - observedAmount)) / observedAmount;
  if (windowEnd && runsOut >= Date.parse(windowEnd)) return `At this rate it lasts. ${renewal}`;
  if (runsOut > now + 3650 * DAY_MS) return "At this rate it lasts for years.";
  return `At this rate it runs out ${formatDay(runsOut) === formatDay(now) ? "today" : `on ${formatDay(runsOut)}`}.`;
}
