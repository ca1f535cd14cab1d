import { useQuery } from "@tanstack/react-query";
import { api, withIds, reply } from "@/api/client";
import { read } from "@/api/queries";
import { choicesOf, SelectField } from "@/components/fields";
import { DAY_MS } from "@/lib/format";
import { useDraft } from "@/lib/use-draft";
import { Credentials } from "@/records/credentials";

const LIVES = choicesOf(["7", "30", "90", "365"], (days) => `In ${days} days`);

export function BoardTokens() {
  // Tokens belong to no company, so no event tells of a change.
  const tokens = useQuery({ ...read(["board-tokens"], () => api.GET("/api/board-tokens"), []), staleTime: 0 });
  const life = useDraft({ days: "90" });

  function create(name: string) {
    const { days } = life.values;
    const expiresAt = days ? new Date(Date.now() + Number(days) * DAY_MS).toISOString() : null;
    return reply(api.POST("/api/board-tokens", { body: { name, expiresAt } }));
  }

  return (
    <Credentials
      title="Personal tokens"
      noun="token"
      purpose="A token lets a script do all that you can, in every company. Never give one to an agent."
      query={tokens}
      fields={<SelectField label="Expires" choices={LIVES} blank="Never" {...life.text("days")} />}
      create={create}
      revoke={(id) => api.DELETE("/api/board-tokens/{keyId}", withIds({ keyId: id }))}
    />
  );
}
