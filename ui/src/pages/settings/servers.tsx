import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { read } from "@/api/queries";
import { Badge } from "@/components/badge";
import { Hint } from "@/components/fields";
import { Rows, Section } from "@/components/layout";
import { Loaded } from "@/components/states";
import { Ago } from "@/components/time";

const TONES = { online: "good", draining: "warn", silent: "bad" } as const;

export function Servers() {
  // Servers belong to no company, so no event tells of a change.
  const query = useQuery({ ...read(["servers"], () => api.GET("/api/servers"), []), refetchInterval: 5000 });
  return (
    <Section title="Live servers">
      <Loaded query={query}>
        {(servers) => (
          <Rows>
            {servers.map(({ id, name, version, status, runs, maxRuns, startedAt }) => (
              <div key={id} className="row">
                <span className="flex-1 truncate">
                  <span className="font-medium">{name}</span> <span className="text-muted">{version}</span>
                </span>
                <span className="text-muted">{maxRuns > 0 ? `${runs} of ${maxRuns} runs` : `${runs} left`}</span>
                <Badge tone={TONES[status]}>{status}</Badge>
                <Ago time={startedAt} />
              </div>
            ))}
          </Rows>
        )}
      </Loaded>
      <Hint>Servers that share a PostgreSQL database, a bucket and the master key also share the work.</Hint>
    </Section>
  );
}
