import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, withIds } from "@/api/client";
import { issuesQuery } from "@/api/queries";
import type { Agent } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { buttonClass } from "@/components/button";
import { Fact, Facts, Rows, Section } from "@/components/layout";
import { Only } from "@/components/rights";
import { LoadedRows } from "@/components/states";
import { Ago } from "@/components/time";
import { formatCents } from "@/lib/format";
import { AgentLink, Avatar, jobTitle } from "@/records/agent";
import { IssueRow, OPEN_STATUSES } from "@/records/issue";
import { RunnerLink } from "@/records/runner";
import { useAgents } from "@/shell/company";
import { Budgets } from "../costs/budgets";
import { GuaranteeFacts } from "./guarantee";
import { SandboxFact } from "./sandbox";

export function AgentOverview({ agent }: { agent: Agent }) {
  const reports = useAgents().filter(({ reportsTo }) => reportsTo === agent.id);
  const issues = useInfiniteQuery(
    issuesQuery(agent.companyId, { assigneeAgentId: agent.id, status: OPEN_STATUSES, limit: 10 }),
  );
  const allIssues = (
    <Link from="/$company" to="/$company/issues" search={{ assignee: agent.id }} className={buttonClass("quiet")}>
      All its issues
    </Link>
  );
  return (
    <>
      <div className="flex items-center gap-3">
        <Avatar name={agent.name} large />
        <div className="min-w-0 wrap-anywhere">
          <p className="text-base font-semibold">{jobTitle(agent)}</p>
          <p className="text-muted">{agent.capabilities}</p>
        </div>
      </div>
      <Facts>
        <Fact name="Reports to">{agent.reportsTo ? <AgentLink id={agent.reportsTo} /> : "The board"}</Fact>
        {reports.length > 0 && (
          <Fact name="Manages">
            <span className="flex flex-wrap gap-x-4 gap-y-1">
              {reports.map(({ id }) => (
                <AgentLink key={id} id={id} />
              ))}
            </span>
          </Fact>
        )}
        <Fact name="Last run">{agent.lastHeartbeatAt ? <Ago time={agent.lastHeartbeatAt} /> : "Never"}</Fact>
        <Fact name="This month">{formatCents(agent.spentMonthlyCents)}</Fact>
        <GuaranteeFacts agent={agent} />
        {agent.runnerId || agent.runnerPool ? (
          <Fact name="Machine">
            {agent.runnerId ? <RunnerLink id={agent.runnerId} /> : `Any runner of the pool ${agent.runnerPool}`}
          </Fact>
        ) : (
          <SandboxFact agent={agent} />
        )}
      </Facts>
      <Section title="Open issues" actions={allIssues}>
        <LoadedRows query={issues} none={`Nothing is assigned to ${agent.name}.`}>
          {(issue) => <IssueRow key={issue.id} issue={issue} />}
        </LoadedRows>
      </Section>
      <Budgets only={{ scopeType: "agent", scopeId: agent.id }} />
      <Only needs="board">{agent.status !== "terminated" && <LastResorts agent={agent} />}</Only>
    </>
  );
}

function LastResorts({ agent: { id, name } }: { agent: Agent }) {
  const terminate = "Its runs stop, its keys stop working, and it never runs again. Its history stays.";
  return (
    <Section title="Start over, or let go">
      <Rows>
        <div className="row">
          <p className="flex-1 text-soft">The next run starts a new conversation, with no memory of earlier ones.</p>
          <ActionButton
            done="The next run starts afresh"
            action={() => api.POST("/api/agents/{agentId}/conversations/reset", withIds({ agentId: id }))}
          >
            Reset conversation
          </ActionButton>
        </div>
        <div className="row">
          <p className="flex-1 text-soft">{terminate}</p>
          <ActionButton
            look="danger"
            confirm={{ title: `Terminate ${name}?`, consequence: terminate, verb: "Terminate" }}
            action={() => api.POST("/api/agents/{agentId}/terminate", withIds({ agentId: id }))}
          >
            Terminate
          </ActionButton>
        </div>
      </Rows>
    </Section>
  );
}
