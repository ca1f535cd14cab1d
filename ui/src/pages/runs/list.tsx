import { useInfiniteQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { api, inCompany } from "@/api/client";
import { readPages } from "@/api/queries";
import type { QueryOf } from "@/api/types";
import { PagedList, RULED } from "@/components/paged-list";
import { Empty } from "@/components/states";
import { RunRow } from "@/records/run";
import { useCompany } from "@/shell/company";

export function RunList({ filter }: { filter: QueryOf<"/api/companies/{companyId}/heartbeat-runs"> }) {
  const company = useCompany().id;
  const query = useInfiniteQuery(
    readPages(
      ["runs", company, filter],
      (cursor) => api.GET("/api/companies/{companyId}/heartbeat-runs", inCompany(company, { ...filter, cursor })),
      ["heartbeat_run", "cost_event"],
    ),
  );
  const empty = (
    <Empty icon={Play} title="No runs here">
      An agent runs when it is given an issue, is mentioned, or is started by hand.
    </Empty>
  );
  return (
    <PagedList label="Runs" query={query} rowHeight={41} className={RULED} empty={empty}>
      {(run) => <RunRow run={run} />}
    </PagedList>
  );
}
