import { useQuery } from "@tanstack/react-query";
import { api, withIds, reply } from "@/api/client";
import { read } from "@/api/queries";
import { Credentials } from "@/records/credentials";

export function BoardTokens() {
  // Tokens belong to no company, so no event tells of a change.
  const tokens = useQuery({ ...read(["board-tokens"], () => api.GET("/api/board-tokens"), []), staleTime: 0 });
  return (
    <Credentials
      title="Board tokens"
      noun="token"
      purpose="A token lets a script do all that you can, in every company. Never give one to an agent."
      query={tokens}
      create={(name) => reply(api.POST("/api/board-tokens", { body: { name } }))}
      revoke={(id) => api.DELETE("/api/board-tokens/{keyId}", withIds({ keyId: id }))}
    />
  );
}
