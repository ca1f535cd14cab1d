import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link } from "@tanstack/react-router";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import { buttonClass } from "@/components/button";
import { choicesOf } from "@/components/fields";
import { Tabs } from "@/components/layout";
import { Loaded } from "@/components/states";
import { useSearchParams } from "@/lib/use-search-params";
import { SlotSections, useDetailTabs } from "@/plugins/slots";
import { Page } from "@/shell/page";
import { Merges } from "../merges/queue";
import { Notes } from "./notes";
import { PlanButton } from "./plan-dialog";
import { Repository } from "./repository";
import { Work } from "./work";

const route = getRouteApi("/$company/projects/$project");

const TABS = choicesOf(["work", "merges", "notes", "repository"]);

export default function ProjectPage() {
  const projectId = route.useParams().project;
  const { value: tab = "work", onChange } = useSearchParams(route.useSearch())("tab");
  const query = useQuery(
    read(["project", projectId], () => api.GET("/api/projects/{projectId}", withIds({ projectId }))),
  );
  const entity = query.data && ({ type: "project", id: projectId, projectId } as const);
  const tabs = [...TABS, ...useDetailTabs("project").tabs];
  return (
    <Page
      under="Projects"
      title={query.data?.name ?? "Project"}
      width="narrow"
      entity={entity}
      toolbar={<Tabs label="Sections" tabs={tabs} value={tab} onChange={onChange} />}
      actions={
        <>
          <Link from="/$company" to="/$company/issues" search={{ project: projectId }} className={buttonClass()}>
            All its issues
          </Link>
          <PlanButton projects={query.data ? [query.data] : []} />
        </>
      }
    >
      <Loaded query={query}>
        {(project) => (
          <>
            {tab === "work" && <Work project={project} />}
            {tab === "work" && <SlotSections types={["projectSidebarItem"]} entity={entity} />}
            {tab === "merges" && <Merges project={project} />}
            {tab === "repository" && <Repository project={project} />}
            {tab === "notes" && <Notes project={project} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
