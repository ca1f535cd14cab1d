import { useQuery } from "@tanstack/react-query";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Agent, Guarantee } from "@/api/types";
import { Badge } from "@/components/badge";
import { Fact } from "@/components/layout";

const KINDS = {
  ceiling: { tone: "good", label: "Ceiling" },
  margin: { tone: "warn", label: "Margin" },
  reported: { tone: "warn", label: "As reported" },
} as const;

/** Says how firmly budgets hold the agent. */
export function GuaranteeFacts({ agent }: { agent: Agent }) {
  const guarantee = useQuery(
    read(
      ["budget-guarantee", agent.id],
      () => api.GET("/api/agents/{agentId}/budget-guarantee", withIds({ agentId: agent.id })),
      ["agent", "provider_account", "secret"],
    ),
  ).data;
  if (!guarantee) return null;
  const { fallback } = guarantee;
  return (
    <>
      <GuaranteeFact name="Guarantee" guarantee={guarantee} />
      {fallback && fallback.kind !== guarantee.kind && <GuaranteeFact name="On its fallback" guarantee={fallback} />}
    </>
  );
}

function GuaranteeFact({ name, guarantee }: { name: string; guarantee: Guarantee }) {
  const { tone, label } = KINDS[guarantee.kind];
  return (
    <Fact name={name}>
      <span>
        <Badge tone={tone}>{label}</Badge> {guarantee.detail}
      </span>
    </Fact>
  );
}
