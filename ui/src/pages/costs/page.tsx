import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { inCompany } from "@/api/client";
import { Button } from "@/components/button";
import { Section, Stat, Stats, Tabs } from "@/components/layout";
import { Meter } from "@/components/meter";
import { Notice } from "@/components/notice";
import { Loaded, None } from "@/components/states";
import { downloadCsv } from "@/lib/csv";
import { formatCount, formatMicros } from "@/lib/format";
import { sum } from "@/lib/lists";
import { useNow } from "@/lib/use-now";
import { useSearchParams } from "@/lib/use-search-params";
import { AgentLink } from "@/records/agent";
import { IssueLink } from "@/records/issue";
import { useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { Budgets } from "./budgets";
import { BREAKDOWNS, everyDay, loadDays, PERIODS, type ReportRow } from "./reports";
import { SpendChart } from "./spend-chart";

const route = getRouteApi("/$company/costs");

export default function CostsPage() {
  const search = route.useSearch();
  const bind = useSearchParams(search);
  const now = useNow();
  const period = PERIODS.find(({ value }) => value === search.period) ?? PERIODS[0];
  const breakdown = BREAKDOWNS.find(({ value }) => value === search.by) ?? BREAKDOWNS[0];
  const from = period.from(now);
  const scope = inCompany(useCompany().id, { from });
  const days = useQuery({
    queryKey: ["costs", "day", scope],
    queryFn: () => loadDays(scope),
    meta: { staleOn: ["cost_event"] },
    placeholderData: keepPreviousData,
  });
  const rows = useQuery({ queryKey: ["costs", breakdown.value, scope], queryFn: () => breakdown.load(scope) });
  return (
    <Page
      title="Costs"
      toolbar={<Tabs label="Period" tabs={PERIODS} {...bind("period")} value={period.value} />}
      actions={<CsvButton heading="Day" period={period.value} rows={days.data} />}
    >
      <div className="grid grid-cols-1 items-start gap-6 xl:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="flex flex-col gap-4">
          <Loaded query={days}>
            {(days) => (
              <>
                <Totals days={days} />
                <SpendChart days={everyDay(days, from, now)} />
              </>
            )}
          </Loaded>
          <Section
            title="Where it went"
            actions={<CsvButton heading={breakdown.label} period={period.value} rows={rows.data} />}
          >
            <Tabs label="Split by" tabs={BREAKDOWNS} {...bind("by")} value={breakdown.value} />
            <div className="card">
              <Loaded query={rows}>{(rows) => <Breakdown heading={breakdown.label} rows={rows} />}</Loaded>
            </div>
          </Section>
        </div>
        <Budgets />
      </div>
    </Page>
  );
}

function Totals({ days }: { days: ReportRow[] }) {
  const unpriced = sum(days, (day) => day.unpricedMicros);
  return (
    <>
      <Stats>
        <Stat name="Spent">{formatMicros(sum(days, (day) => day.costMicros))}</Stat>
        <Stat name="Tokens in">{formatCount(sum(days, (day) => day.inputTokens))}</Stat>
        <Stat name="Tokens out">{formatCount(sum(days, (day) => day.outputTokens))}</Stat>
        <Stat name="Tokens cached">
          {formatCount(sum(days, (day) => day.cachedInputTokens + day.cacheWriteTokens))}
        </Stat>
      </Stats>
      {unpriced > 0 && (
        <Notice tone="warn">
          {formatMicros(unpriced)} of this is for models that have no price, and is counted at the dearest rate.
        </Notice>
      )}
    </>
  );
}

function Breakdown({ heading, rows }: { heading: string; rows: ReportRow[] }) {
  const total = sum(rows, (row) => row.costMicros);
  if (rows.length === 0) return <None>Nothing was spent in this period.</None>;
  return (
    <table className="data-table table-fixed tabular-nums">
      <thead>
        <tr>
          <th>{heading}</th>
          <th className="w-1/4">Share</th>
          <th className="w-20 text-right max-sm:hidden">In</th>
          <th className="w-20 text-right max-sm:hidden">Out</th>
          <th className="w-24 text-right">Cost</th>
        </tr>
      </thead>
      <tbody>
        {rows
          .toSorted((a, b) => b.costMicros - a.costMicros)
          .map((row, at) => (
            <tr key={at}>
              <td className="truncate">
                <RowName row={row} />
              </td>
              <td>
                <Meter label={`Share of ${row.name}`} value={row.costMicros} most={total} />
              </td>
              <td className="text-right text-muted max-sm:hidden">{formatCount(row.inputTokens)}</td>
              <td className="text-right text-muted max-sm:hidden">{formatCount(row.outputTokens)}</td>
              <td className="text-right font-medium">{formatMicros(row.costMicros)}</td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}

function RowName({ row: { name, agentId, identifier } }: { row: ReportRow }) {
  if (agentId) return <AgentLink id={agentId} />;
  return identifier ? (
    <IssueLink issue={identifier} className="hover:underline">
      {name}
    </IssueLink>
  ) : (
    name
  );
}

function CsvButton({ heading, period, rows }: { heading: string; period: string; rows: ReportRow[] | undefined }) {
  const by = heading.toLowerCase();
  const download = () =>
    downloadCsv(`costs-by-${by.replace(" ", "-")}-${period}.csv`, [
      [heading, "Cost (USD)", "Input tokens", "Cached input tokens", "Cache write tokens", "Output tokens"],
      ...(rows ?? []).map((row) => [
        row.name,
        row.costMicros / 1e6,
        row.inputTokens,
        row.cachedInputTokens,
        row.cacheWriteTokens,
        row.outputTokens,
      ]),
    ]);
  return (
    <Button look="quiet" icon={Download} disabled={!rows?.length} onClick={download}>
      CSV by {by}
    </Button>
  );
}
