import { useQuery } from "@tanstack/react-query";
import { api, withIds, reply } from "@/api/client";
import { read } from "@/api/queries";
import type { Agent } from "@/api/types";
import { useAction } from "@/api/use-action";
import { Button } from "@/components/button";
import { Hint } from "@/components/fields";
import { Section } from "@/components/layout";
import { Credentials } from "@/records/credentials";

export function AgentKeys({ agent: { id: agentId, adapterType } }: { agent: Agent }) {
  return (
    <>
      <Credentials
        title="Keys"
        noun="key"
        purpose="A key lets a program that runs elsewhere act as this agent. Runs that Holdco starts need none."
        query={useQuery(
          read(["keys", agentId], () => api.GET("/api/agents/{agentId}/keys", withIds({ agentId })), ["agent"]),
        )}
        create={(name) => reply(api.POST("/api/agents/{agentId}/keys", { ...withIds({ agentId }), body: { name } }))}
        revoke={(keyId) => api.DELETE("/api/agents/{agentId}/keys/{keyId}", withIds({ agentId, keyId }))}
      />
      {adapterType === "http" && <SigningSecret agentId={agentId} />}
    </>
  );
}

function SigningSecret({ agentId }: { agentId: string }) {
  const reveal = useAction(() => reply(api.GET("/api/agents/{agentId}/signing-secret", withIds({ agentId }))));
  return (
    <Section
      title="Signing secret"
      actions={
        !reveal.data && (
          <Button busy={reveal.isPending} onClick={() => reveal.mutate()}>
            Show it
          </Button>
        )
      }
    >
      {reveal.data && <p className="code-block select-all">{reveal.data.secret}</p>}
      <Hint>The webhook checks the signature of each request with it.</Hint>
    </Section>
  );
}
