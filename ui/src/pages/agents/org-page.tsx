import { Bot, Plus } from "lucide-react";
import type { Agent } from "@/api/types";
import { Button } from "@/components/button";
import { Meter } from "@/components/meter";
import { Only } from "@/components/rights";
import { Empty } from "@/components/states";
import { centreSideways } from "@/lib/centre";
import { formatCents } from "@/lib/format";
import { type Branch, nest } from "@/lib/tree";
import { AgentLink, AgentStatusBadge, Avatar, jobTitle } from "@/records/agent";
import { spendTone } from "@/records/budget";
import { useAgents } from "@/shell/company";
import { showOverlay } from "@/shell/overlays";
import { Page } from "@/shell/page";
import "./org-chart.css";

const WIDEST_ROW = 4;

export default function OrgPage() {
  const roots = nest(
    useAgents(),
    (agent) => agent.id,
    (agent) => agent.reportsTo,
  );
  const hire = (
    <Only needs="board">
      <Button look="primary" icon={Plus} onClick={() => showOverlay("newAgent")}>
        Hire an agent
      </Button>
    </Only>
  );
  return (
    <Page title="Agents" width="full" actions={hire}>
      {roots.length === 0 ? (
        <Empty icon={Bot} title="Nobody works here yet">
          An agent is Claude Code, any other program, or a webhook.
        </Empty>
      ) : (
        <div data-scrolls className="org-chart min-h-0 flex-1 overflow-auto p-3 md:p-8">
          <ul className="md:mx-auto md:w-fit">
            <li>
              <p ref={centreSideways} className="card w-fit px-3 py-1.5 font-medium">
                The board
              </p>
              <Reports branches={roots} />
            </li>
          </ul>
        </div>
      )}
    </Page>
  );
}

function Reports({ branches }: { branches: Branch<Agent>[] }) {
  if (branches.length === 0) return null;
  // Side by side, a large team would run off the screen. Those who manage nobody share a box instead.
  const leaves = branches.filter(({ children }) => children.length === 0);
  const boxed = branches.length > WIDEST_ROW && leaves.length > 1 ? leaves : [];
  const columns = Math.min(Math.max(Math.round(Math.sqrt(boxed.length)), 2), WIDEST_ROW);
  return (
    <ul className="reports">
      {branches
        .filter((branch) => !boxed.includes(branch))
        .map(({ item, children }) => (
          <li key={item.id}>
            <AgentCard agent={item} />
            <Reports branches={children} />
          </li>
        ))}
      {boxed.length > 0 && (
        <li>
          <div
            style={{ gridTemplateColumns: `repeat(${columns}, auto)` }}
            className="flex flex-col gap-2 rounded-xl border border-edge bg-sunken p-2 md:grid"
          >
            {boxed.map(({ item }) => (
              <AgentCard key={item.id} agent={item} />
            ))}
          </div>
        </li>
      )}
    </ul>
  );
}

function AgentCard({ agent }: { agent: Agent }) {
  const { spentMonthlyCents: spent, budgetMonthlyCents: budget } = agent;
  return (
    <AgentLink id={agent.id} className="row card flex-col items-stretch gap-2 py-3 md:w-56">
      <span className="flex items-center gap-2.5">
        <Avatar name={agent.name} large />
        <span className="min-w-0">
          <span className="block truncate font-semibold">{agent.name}</span>
          <span className="block truncate text-xs text-muted">{jobTitle(agent)}</span>
        </span>
      </span>
      <span className="flex items-center justify-between gap-2">
        <AgentStatusBadge agent={agent} />
        <span className="truncate text-xs text-muted tabular-nums">{formatCents(spent)}</span>
      </span>
      {budget > 0 && (
        <Meter
          label={`Spent of ${formatCents(budget)} this month`}
          value={spent}
          most={budget}
          tone={spendTone(spent, budget)}
        />
      )}
    </AgentLink>
  );
}
