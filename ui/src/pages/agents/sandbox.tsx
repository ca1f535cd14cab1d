import { useQuery } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import type { Agent } from "@/api/types";
import { Badge } from "@/components/badge";
import { Fact } from "@/components/layout";

const REMOTE_ADAPTERS = ["http", "openclaw_gateway"];
const STATES = {
  on: { tone: "good", label: "On" },
  off: { tone: "warn", label: "Off" },
  unavailable: { tone: "bad", label: "Unavailable" },
} as const;

/** Says what an agent that runs on the server may write to. */
export function SandboxFact({ agent }: { agent: Agent }) {
  const isLocal = !REMOTE_ADAPTERS.includes(agent.adapterType);
  const sandbox = useQuery({
    queryKey: ["sandbox"],
    staleTime: "static",
    enabled: isLocal,
    queryFn: () => reply(api.GET("/api/sandbox")),
  }).data;
  if (!isLocal || !sandbox) return null;

  const { tone, label } = STATES[sandbox.state];
  const { cwd, writableFolders } = agent.adapterConfig;
  const added = [cwd, writableFolders].flat().filter((folder) => typeof folder === "string" && folder !== "");
  const reach = `It writes only to its own folders${added.length > 0 ? ` and to ${added.join(", ")}` : ""}.`;
  return (
    <Fact name="Sandbox">
      <span className="wrap-anywhere">
        <Badge tone={tone}>{label}</Badge>{" "}
        {[sandbox.state === "on" ? reach : sandbox.detail, ...sandbox.shortfalls].join(" ")}
      </span>
    </Fact>
  );
}
