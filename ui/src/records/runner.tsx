import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { api, inCompany } from "@/api/client";
import { readAll } from "@/api/queries";
import type { Agent } from "@/api/types";
import { choicesOf, namedChoices, SelectField } from "@/components/fields";
import { useCompany } from "@/shell/company";

export type Place = Pick<Agent, "runnerId" | "runnerPool">;

const POOL = "pool:";

export const runnersQuery = (company: string) =>
  readAll(
    ["runners", company],
    (cursor) => api.GET("/api/companies/{companyId}/runners", inCompany(company, { cursor })),
    ["runner"],
  );

export function RunnerLink({ id }: { id: string }) {
  const runners = useQuery(runnersQuery(useCompany().id)).data;
  return (
    <Link from="/$company" to="/$company/runners" className="link">
      {runners?.find((runner) => runner.id === id)?.name ?? (runners ? "A removed runner" : "A runner")}
    </Link>
  );
}

/** Where an agent runs: the server, one runner, or any runner of a pool. */
export function PlaceField({ value, onChange }: { value: Place; onChange: (place: Place) => void }) {
  const runners = useQuery(runnersQuery(useCompany().id)).data ?? [];
  const { runnerId, runnerPool } = value;
  const pools = new Set([...runners.flatMap(({ labels }) => labels), ...(runnerPool ? [runnerPool] : [])]);
  const removed = runnerId && !runners.some(({ id }) => id === runnerId) ? [runnerId] : [];
  return (
    <SelectField
      label="Machine"
      hint="On a runner, it uses that machine's CLIs and logins."
      blank="The server"
      choices={[
        ...[...pools].sort().map((pool) => ({ value: POOL + pool, label: `Any runner of the pool ${pool}` })),
        ...namedChoices(runners),
        ...choicesOf(removed, () => "A removed runner"),
      ]}
      value={runnerPool ? POOL + runnerPool : (runnerId ?? "")}
      onChange={({ target: { value: chosen } }) =>
        onChange(
          chosen.startsWith(POOL)
            ? { runnerId: null, runnerPool: chosen.slice(POOL.length) }
            : { runnerId: chosen || null, runnerPool: null },
        )
      }
    />
  );
}
