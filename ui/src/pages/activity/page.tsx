import { useInfiniteQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { ChevronDown, ChevronUp, History } from "lucide-react";
import { useState } from "react";
import { activityQuery } from "@/api/queries";
import type { Activity, EntityType } from "@/api/types";
import { Button } from "@/components/button";
import { labelledChoices } from "@/components/fields";
import { Filter } from "@/components/filter";
import { PagedList } from "@/components/paged-list";
import { Empty } from "@/components/states";
import { Ago } from "@/components/time";
import { toggled } from "@/lib/lists";
import { useSearchParams } from "@/lib/use-search-params";
import { agentOptions } from "@/records/agent";
import { useAgents, useCompany, useMe } from "@/shell/company";
import { Page } from "@/shell/page";
import { AuditActions } from "./audit";
import { BriefChanges, FullRecord } from "./changes";
import { Sentence } from "./sentence";

const route = getRouteApi("/$company/activity");

const ACTORS: Record<Activity["actorType"], string> = {
  user: "People",
  agent: "Agents",
  plugin: "Plugins",
  system: "Holdco",
};
const KINDS: Partial<Record<EntityType, string>> = {
  issue: "Issues",
  approval: "Approvals",
  agent: "Agents",
  heartbeat_run: "Runs",
  cost_event: "Costs",
  budget_policy: "Budgets",
  goal: "Goals",
  project: "Projects",
  milestone: "Milestones",
  label: "Labels",
  routine: "Routines",
  secret: "Secrets",
  company: "The company",
};

export default function ActivityPage() {
  const search = route.useSearch();
  const bind = useSearchParams(search);
  const [openIds, setOpenIds] = useState<string[]>([]);
  const query = useInfiniteQuery(
    activityQuery(useCompany().id, {
      actorType: search.actor as Activity["actorType"] | undefined,
      entityType: search.kind as EntityType | undefined,
      agentId: search.agent,
      issueId: search.issue,
    }),
  );
  const toolbar = (
    <>
      <Filter label="Done by" options={labelledChoices(ACTORS)} {...bind("actor")} />
      <Filter label="Agent" options={agentOptions(useAgents())} {...bind("agent")} />
      <Filter label="About" options={labelledChoices(KINDS)} {...bind("kind")} />
      {search.issue && (
        <Filter label="Issue" options={[{ value: search.issue, label: "One issue" }]} {...bind("issue")} />
      )}
    </>
  );
  return (
    <Page title="Activity" width="full" toolbar={toolbar} actions={useMe().isBoard && <AuditActions />}>
      <PagedList
        label="Changes"
        query={query}
        rowHeight={48}
        empty={<Empty icon={History} title="No change matches" />}
      >
        {(row) => {
          const open = openIds.includes(row.id);
          return (
            <div className="border-b px-3 py-2.5 md:px-4">
              <div className="flex items-baseline gap-2">
                <Sentence row={row} />
                <span className="text-xs">
                  <Ago time={row.createdAt} />
                </span>
                <Button
                  data-row
                  icon={open ? ChevronUp : ChevronDown}
                  label="Full record"
                  aria-expanded={open}
                  onClick={() => setOpenIds(toggled(openIds, row.id))}
                  className="-my-1.5 self-start md:-my-1"
                />
              </div>
              <div className="pl-6">{open ? <FullRecord row={row} /> : <BriefChanges row={row} />}</div>
            </div>
          );
        }}
      </PagedList>
    </Page>
  );
}
