import { getRouteApi } from "@tanstack/react-router";
import { Filter } from "@/components/filter";
import { useSearchParams } from "@/lib/use-search-params";
import { agentOptions } from "@/records/agent";
import { RUN_STATUSES } from "@/records/run";
import { useAgents } from "@/shell/company";
import { Page } from "@/shell/page";
import { RunList } from "./list";

const route = getRouteApi("/$company/runs");

const STATUS_OPTIONS = Object.entries(RUN_STATUSES).map(([value, [label]]) => ({ value, label }));

export default function RunsPage() {
  const search = route.useSearch();
  const bind = useSearchParams(search);
  const toolbar = (
    <>
      <Filter label="Agent" options={agentOptions(useAgents())} {...bind("agent")} />
      <Filter multiple label="Status" options={STATUS_OPTIONS} {...bind("status")} />
    </>
  );
  return (
    <Page title="Runs" width="full" toolbar={toolbar}>
      <RunList filter={{ agentId: search.agent, status: search.status }} />
    </Page>
  );
}
