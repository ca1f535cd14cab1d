import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { Blocks, CircleDashed, Cog, UserRound } from "lucide-react";
import type { ReactNode } from "react";
import type { Agent, AgentRole, AgentStatus, Member } from "@/api/types";
import { Badge, type Tone, TONE_TEXT } from "@/components/badge";
import type { Option } from "@/components/picker";
import { useAgent, useMember } from "@/shell/company";

export const ROLES: Record<AgentRole, string> = {
  ceo: "CEO",
  cto: "CTO",
  cmo: "CMO",
  cfo: "CFO",
  security: "Security",
  engineer: "Engineer",
  designer: "Designer",
  pm: "Product manager",
  qa: "QA",
  devops: "DevOps",
  researcher: "Researcher",
  general: "Generalist",
};

const STATUSES: Record<AgentStatus, [string, Tone]> = {
  idle: ["Idle", "neutral"],
  running: ["Working", "good"],
  paused: ["Paused", "warn"],
  error: ["Last run failed", "bad"],
  pending_approval: ["Awaits approval", "accent"],
  terminated: ["Terminated", "neutral"],
};

function describeStatus({ status, pauseReason }: Agent): [string, Tone] {
  return status === "paused" && pauseReason === "budget" ? ["Out of budget", "bad"] : STATUSES[status];
}

export function jobTitle(agent: Agent) {
  return agent.title ?? ROLES[agent.role];
}

export function AgentStatusBadge({ agent }: { agent: Agent }) {
  const [label, tone] = describeStatus(agent);
  return (
    <Badge tone={tone} live={agent.status === "running"}>
      {label}
    </Badge>
  );
}

export function AgentStatusDot({ agent }: { agent: Agent }) {
  const [label, tone] = describeStatus(agent);
  if (agent.status === "idle") return null;
  const look = clsx(
    "mr-1.5 size-2 rounded-full bg-current",
    TONE_TEXT[tone],
    agent.status === "running" && "animate-pulse",
  );
  return <span role="img" aria-label={label} title={label} className={look} />;
}

/** The name's first letter, on a colour that the name decides. */
export function Avatar({ name, square, large }: { name: string; square?: boolean; large?: boolean }) {
  const hue = [...name].reduce((sum, letter) => (sum * 37 + letter.charCodeAt(0)) % 360, 11);
  return (
    <span
      aria-hidden
      data-initial={[...name][0]?.toUpperCase()}
      style={{ background: `oklch(0.52 0.12 ${hue})` }}
      className={clsx(
        "inline-flex shrink-0 items-center justify-center font-semibold text-white before:content-[attr(data-initial)]",
        square ? "rounded" : "rounded-full",
        large ? "size-8 text-sm" : "size-4.5 text-[10px]",
      )}
    />
  );
}

/** A link to an agent's page. Without children, it shows the avatar and the name. */
export function AgentLink({ id, className, children }: { id: string; className?: string; children?: ReactNode }) {
  const agent = useAgent(id);
  if (!agent) return <span className="text-muted">{children ?? "A former agent"}</span>;
  return (
    <Link
      from="/$company"
      to="/$company/agents/$agent"
      params={{ agent: id }}
      className={className ?? "rounded hover:underline"}
    >
      {children ?? <AgentName id={id} />}
    </Link>
  );
}

export function AgentName({ id }: { id: string }) {
  const name = useAgent(id)?.name ?? "A former agent";
  return <Named icon={<Avatar name={name} />}>{name}</Named>;
}

interface AuthorProps {
  agentId?: string | null;
  userId?: string | null;
  /** A plugin's key. A person or agent beside it is only whom the plugin says it acted for. */
  plugin?: string | null;
}

const MARK = "size-4.5 rounded-full bg-chosen p-0.5 text-soft";

/** Who did something: a plugin, an agent, a person, or with none of them the server itself. */
export function Author({ agentId, userId, plugin }: AuthorProps) {
  const name = useMember(userId)?.name;
  const onBehalfOf = useAgent(agentId)?.name ?? name;
  if (plugin) {
    return (
      <Named icon={<Blocks className={MARK} />}>
        {plugin} (a plugin){onBehalfOf && ` for ${onBehalfOf}`}
      </Named>
    );
  }
  if (agentId) return <AgentLink id={agentId} />;
  if (name) return <Named icon={<Avatar name={name} square />}>{name}</Named>;
  const Icon = userId ? UserRound : Cog;
  return <Named icon={<Icon className={MARK} />}>{userId ? "A former member" : "Holdco"}</Named>;
}

function Named({ icon, children }: { icon: ReactNode; children: ReactNode }) {
  return (
    <span className="inline-flex max-w-full items-baseline gap-1.5 font-medium text-ink">
      <span className="flex self-center">{icon}</span>
      <span className="truncate">{children}</span>
    </span>
  );
}

export function agentOptions(agents: Agent[], nobody?: Pick<Option, "value" | "label">): Option[] {
  const options = agents.map(({ id, name }) => ({ value: id, label: name, icon: <Avatar name={name} /> }));
  return nobody ? [{ ...nobody, icon: <CircleDashed className="text-muted" /> }, ...options] : options;
}

/** Those who can be given work. A person's avatar is square, and an agent's round. */
export function personOptions(members: Member[]): Option[] {
  return members
    .filter(({ role }) => role !== "viewer")
    .map(({ userId, name }) => ({ value: userId, label: name, icon: <Avatar name={name} square /> }));
}
