import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, inCompany } from "@/api/client";
import { read } from "@/api/queries";
import type { MergeFigures } from "@/api/types";
import { labelledChoices } from "@/components/fields";
import { Section, Stat, Stats, Tabs } from "@/components/layout";
import { Loaded } from "@/components/states";
import { formatMicros } from "@/lib/format";
import { AgentLink } from "@/records/agent";
import { useCompany } from "@/shell/company";

const GROUPS = labelledChoices({ agent: "By agent", model: "By model" });

const orDash = (value: number | null, format: (value: number) => string) => (value === null ? "–" : format(value));

const COLUMNS: [string, (figures: MergeFigures) => string][] = [
  ["Landed", ({ landed }) => landed.toLocaleString("en-US")],
  ["Success rate", ({ successRate }) => orDash(successRate, (rate) => `${Math.floor(rate * 100 + 1e-9)}%`)],
  ["Retries per issue", ({ retriesPerLanded }) => orDash(retriesPerLanded, (retries) => retries.toFixed(2))],
  ["Cost per issue", ({ costPerLandedMicros }) => orDash(costPerLandedMicros, formatMicros)],
];

const CAUSES: typeof COLUMNS = [
  ["Conflicts", ({ conflicts }) => String(conflicts)],
  ["Failed checks", ({ failedChecks }) => String(failedChecks)],
  ["Escalated", ({ escalations }) => String(escalations)],
];

/** How often work lands and what it costs, in one project or in all. It shows nothing before the first merge. */
export function LandingFigures({ projectId }: { projectId?: string }) {
  const company = useCompany().id;
  const [group, setGroup] = useState("agent");
  const call = () => api.GET("/api/companies/{companyId}/merge-stats", inCompany(company, { projectId }));
  return (
    <Loaded query={useQuery(read(["merge-stats", company, projectId], call, ["merge"]))}>
      {({ total, byAgent, byModel }) =>
        total.attempts > 0 && (
          <Section title="Landed work" actions={<Tabs label="Group" tabs={GROUPS} value={group} onChange={setGroup} />}>
            <Stats>
              {COLUMNS.map(([name, format]) => (
                <Stat key={name} name={name}>
                  {format(total)}
                </Stat>
              ))}
            </Stats>
            <Table heading={group === "agent" ? "Agent" : "Model"} rows={group === "agent" ? byAgent : byModel} />
          </Section>
        )
      }
    </Loaded>
  );
}

function Table({ heading, rows }: { heading: string; rows: MergeFigures[] }) {
  const columns = [...COLUMNS, ...CAUSES];
  return (
    <div tabIndex={0} className="card overflow-x-auto">
      <table className="data-table tabular-nums">
        <thead>
          <tr>
            <th>{heading}</th>
            {columns.map(([name]) => (
              <th key={name} className="text-right">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...rows]
            .sort((one, other) => other.landed - one.landed)
            .map((row) => (
              <tr key={row.agentId ?? row.model}>
                <td className="max-w-48 truncate">{row.agentId ? <AgentLink id={row.agentId} /> : row.model}</td>
                {columns.map(([name, format]) => (
                  <td key={name} className="text-right">
                    {format(row)}
                  </td>
                ))}
              </tr>
            ))}
        </tbody>
      </table>
    </div>
  );
}
