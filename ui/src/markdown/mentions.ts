import { useAgents, useMembers, useSquads } from "@/shell/company";

export interface Mentionable {
  id: string;
  name: string;
  /** The scheme of the link that mentions it. */
  kind: "agent" | "squad" | "user";
}

export function useMentionables(): Mentionable[] {
  return [
    ...useAgents().map(({ id, name }) => ({ id, name, kind: "agent" as const })),
    ...useSquads().map(({ id, name }) => ({ id, name, kind: "squad" as const })),
    ...useMembers().map(({ userId, name }) => ({ id: userId, name, kind: "user" as const })),
  ];
}

export function mentionOf({ id, name, kind }: Mentionable) {
  return `[@${name.replace(/[[\]\\*_`<]/g, "\\$&")}](${kind}://${id})`;
}
