import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { api, withIds } from "@/api/client";
import type { Agent, Skill } from "@/api/types";
import { Hint } from "@/components/fields";
import { Rows, Section } from "@/components/layout";
import { Loaded, None } from "@/components/states";
import { Switch } from "@/components/switch";
import { AgentLink } from "@/records/agent";
import { useAgents, useCompany } from "@/shell/company";
import { skillsQuery } from "./skills";

/** The tab on an agent's page. */
export function AgentSkills({ agent }: { agent: Agent }) {
  const query = useQuery(skillsQuery(useCompany().id));
  const row = (skill: Skill) => (
    <Attachment key={skill.name} agent={agent} skill={skill}>
      <Link
        from="/$company"
        to="/$company/skills/$skill"
        params={{ skill: skill.name }}
        className="rounded font-medium wrap-anywhere hover:underline"
      >
        {skill.name}
      </Link>
      <p className="line-clamp-2 text-xs wrap-anywhere text-muted">{skill.description}</p>
    </Attachment>
  );
  return (
    <Section title="Attached skills">
      <Rows>
        <Loaded query={query}>{(skills) => skills.map(row)}</Loaded>
      </Rows>
      <Hint>A change holds from the next run on. Every run pays for the description of each attached skill.</Hint>
    </Section>
  );
}

/** The section on a skill's page. */
export function SkillAgents({ skill }: { skill: Skill }) {
  const agents = useAgents();
  return (
    <Section title="Attached to">
      <Rows>
        {agents.length === 0 && <None>No agents yet.</None>}
        {agents.map((agent) => (
          <Attachment key={agent.id} agent={agent} skill={skill}>
            <AgentLink id={agent.id} />
          </Attachment>
        ))}
      </Rows>
    </Section>
  );
}

function Attachment({ agent, skill, children }: { agent: Agent; skill: Skill; children: ReactNode }) {
  const [route, ids] = ["/api/agents/{agentId}/skills/{key}", withIds({ agentId: agent.id, key: skill.name })] as const;
  return (
    <div className="row">
      <div className="min-w-0 flex-1">{children}</div>
      <Switch
        label={`Attach ${skill.name} to ${agent.name}`}
        disabled={agent.status === "terminated"}
        isOn={agent.skills.includes(skill.name)}
        action={(attach) => (attach ? api.PUT(route, ids) : api.DELETE(route, ids))}
      />
    </div>
  );
}
