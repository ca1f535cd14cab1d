import { getRouteApi, Link } from "@tanstack/react-router";
import { Pause, Play, Zap } from "lucide-react";
import { api, withIds, reply } from "@/api/client";
import type { Agent } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { buttonClass } from "@/components/button";
import { choicesOf } from "@/components/fields";
import { Tabs } from "@/components/layout";
import { useMay } from "@/components/rights";
import { NotFound } from "@/components/states";
import { useSearchParams } from "@/lib/use-search-params";
import { useDetailTabs } from "@/plugins/slots";
import { AgentStatusBadge } from "@/records/agent";
import { useAgent } from "@/shell/company";
import { Page } from "@/shell/page";
import { RunList } from "../runs/list";
import { AgentSkills } from "../skills/attaching";
import { AgentKeys } from "./keys";
import { AgentOverview } from "./overview";
import { AgentSettings } from "./settings";

const route = getRouteApi("/$company/agents/$agent");

const TABS = choicesOf(["overview", "runs", "skills"]);
const BOARD_TABS = choicesOf(["settings", "keys"]);

export default function AgentPage() {
  const agent = useAgent(route.useParams().agent);
  const { value, onChange } = useSearchParams(route.useSearch())("tab");
  const tabs = [...TABS, ...(useMay("board") ? BOARD_TABS : []), ...useDetailTabs("agent").tabs];
  const tab = tabs.find((tab) => tab.value === value)?.value ?? "overview";
  if (!agent)
    return (
      <Page under="Agents" title="Agent">
        <NotFound />
      </Page>
    );
  return (
    <Page
      under="Agents"
      title={agent.name}
      entity={{ type: "agent", id: agent.id }}
      width={tab === "runs" ? "full" : "narrow"}
      actions={<Actions agent={agent} />}
      toolbar={<Tabs label="Sections" tabs={tabs} value={tab} onChange={onChange} />}
    >
      {tab === "overview" && <AgentOverview agent={agent} />}
      {tab === "runs" && <RunList filter={{ agentId: agent.id }} />}
      {tab === "skills" && <AgentSkills agent={agent} />}
      {tab === "settings" && <AgentSettings agent={agent} />}
      {tab === "keys" && <AgentKeys agent={agent} />}
    </Page>
  );
}

function Actions({ agent }: { agent: Agent }) {
  const navigate = route.useNavigate();
  const isEmployed = agent.status !== "terminated" && agent.status !== "pending_approval";

  async function runNow() {
    const run = await reply(api.POST("/api/agents/{agentId}/wakeup", { ...withIds({ agentId: agent.id }), body: {} }));
    if (!("id" in run)) throw new Error(run.message);
    await navigate({ to: "/$company/runs/$run", params: { run: run.id } });
  }

  return (
    <>
      <AgentStatusBadge agent={agent} />
      {agent.status === "paused" && agent.pauseReason !== "budget" && (
        <ActionButton
          icon={Play}
          action={() => api.POST("/api/agents/{agentId}/resume", withIds({ agentId: agent.id }))}
        >
          Resume
        </ActionButton>
      )}
      {agent.status === "pending_approval" && (
        <Link from="/$company" to="/$company/approvals" className={buttonClass("primary")}>
          Review the hire
        </Link>
      )}
      {isEmployed && agent.status !== "paused" && (
        <>
          <ActionButton
            icon={Pause}
            action={() => api.POST("/api/agents/{agentId}/pause", withIds({ agentId: agent.id }))}
          >
            Pause
          </ActionButton>
          <ActionButton needs="member" look="primary" icon={Zap} action={runNow}>
            Run now
          </ActionButton>
        </>
      )}
    </>
  );
}
