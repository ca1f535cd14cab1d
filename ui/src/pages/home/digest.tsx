import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { useState } from "react";
import { api, inCompany } from "@/api/client";
import { read } from "@/api/queries";
import { Rows, Section, Stat, Stats } from "@/components/layout";
import { Loaded } from "@/components/states";
import { Ago } from "@/components/time";
import { DAY_MS, formatMicros } from "@/lib/format";
import { IssueRow } from "@/records/issue";
import { useCompany } from "@/shell/company";
import { useLastVisit } from "./use-last-visit";

const MOST_SHOWN = 8;

/** What was finished while the board was away, and what it cost. */
export function Digest() {
  const company = useCompany().id;
  const lastVisit = useLastVisit(company);
  const [dayAgo] = useState(() => new Date(Date.now() - DAY_MS).toISOString());
  const since = lastVisit || dayAgo;
  const query = useQuery(
    read(
      ["digest", company, since],
      () => api.GET("/api/companies/{companyId}/digest", inCompany(company, { since })),
      ["issue", "heartbeat_run", "cost_event"],
    ),
  );
  return (
    <Section
      title={lastVisit ? "Since your last visit" : "In the last day"}
      actions={lastVisit && <Ago time={lastVisit} />}
    >
      <Loaded query={query}>
        {({ finishedIssues, finishedCount, createdCount, runsSucceeded, runsFailed, costMicros }) => (
          <>
            <Stats>
              <Stat name="Issues finished">{finishedCount}</Stat>
              <Stat name="Spent">{formatMicros(costMicros)}</Stat>
              <Stat name="Issues created">{createdCount}</Stat>
              <Stat name="Runs">
                {runsSucceeded + runsFailed}{" "}
                {runsFailed > 0 && <span className="text-sm font-normal text-bad">({runsFailed} failed)</span>}
              </Stat>
            </Stats>
            {finishedCount > 0 && (
              <Rows>
                {finishedIssues.slice(0, MOST_SHOWN).map((issue) => (
                  <IssueRow key={issue.id} issue={issue} />
                ))}
                {finishedCount > MOST_SHOWN && (
                  <Link
                    from="/$company"
                    to="/$company/issues"
                    search={{ status: "done", sort: "updated" }}
                    className="row text-muted"
                  >
                    {finishedCount - MOST_SHOWN} more
                  </Link>
                )}
              </Rows>
            )}
          </>
        )}
      </Loaded>
    </Section>
  );
}
