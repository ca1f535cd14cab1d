import { getRouteApi } from "@tanstack/react-router";
import { X } from "lucide-react";
import { useRef, useState } from "react";
import { goalsQuery, type IssueFilter, labelsQuery, milestonesQuery, projectsQuery } from "@/api/queries";
import { Button } from "@/components/button";
import { namedChoices } from "@/components/fields";
import { Filter } from "@/components/filter";
import { Tabs } from "@/components/layout";
import { useDebounced } from "@/lib/use-debounced";
import { useOnDemand } from "@/lib/use-on-demand";
import { useSearchParams } from "@/lib/use-search-params";
import { useShortcuts } from "@/lib/use-shortcuts";
import { agentOptions, personOptions } from "@/records/agent";
import { labelOptions, OPEN_STATUSES, PRIORITY_OPTIONS, STATUS_OPTIONS } from "@/records/issue";
import { useAgents, useCompany, useMember, useMembers } from "@/shell/company";

const route = getRouteApi("/$company/issues");

const SORT_FIELDS: Record<string, IssueFilter["sortField"]> = { updated: "updated", created: "id" };
const SORT_OPTIONS = [
  { value: "updated", label: "Last changed" },
  { value: "created", label: "Newest" },
];

const SCOPES = [
  { value: "", label: "All" },
  { value: OPEN_STATUSES, label: "Open" },
];

/** The URL's filters, as the API takes them. */
export function useIssueFilter(): IssueFilter {
  const { q, status, priority, assignee, project, milestone, goal, label, sort = "" } = route.useSearch();
  const isPerson = !!useMember(assignee);
  return {
    q: useDebounced(q),
    status,
    priority,
    [isPerson ? "assigneeUserId" : "assigneeAgentId"]: assignee,
    projectId: project,
    milestoneId: milestone,
    goalId: goal,
    labelId: label,
    sortField: SORT_FIELDS[sort],
  };
}

export function IssueFilters() {
  const company = useCompany().id;
  const { view, ...search } = route.useSearch();
  const navigate = route.useNavigate();
  const projects = useOnDemand(projectsQuery(company), !!search.project);
  const milestones = useOnDemand(milestonesQuery(company), !!search.milestone);
  const goals = useOnDemand(goalsQuery(company), !!search.goal);
  const labels = useOnDemand(labelsQuery(company), !!search.label);
  const assignees = [
    ...agentOptions(useAgents(), { value: "null", label: "No agent" }),
    ...personOptions(useMembers()),
  ];
  const bind = useSearchParams(search);
  const status = bind("status");
  return (
    <>
      <SearchBox {...bind("q")} />
      <div className="flex max-w-full gap-1.5 overflow-x-auto *:shrink-0 sm:contents">
        <Tabs label="Show" tabs={SCOPES} value={status.value ?? ""} onChange={status.onChange} />
        {status.value !== OPEN_STATUSES && <Filter multiple label="Status" options={STATUS_OPTIONS} {...status} />}
        <Filter multiple label="Priority" options={PRIORITY_OPTIONS} {...bind("priority")} />
        <Filter label="Assignee" options={assignees} {...bind("assignee")} />
        <Filter label="Project" options={namedChoices(projects.rows)} onOpen={projects.load} {...bind("project")} />
        {search.milestone && (
          <Filter label="Milestone" options={namedChoices(milestones.rows)} {...bind("milestone")} />
        )}
        {search.goal && (
          <Filter
            label="Goal"
            options={goals.rows.map(({ id, title }) => ({ value: id, label: title }))}
            {...bind("goal")}
          />
        )}
        <Filter label="Label" options={labelOptions(labels.rows)} onOpen={labels.load} {...bind("label")} />
        <Filter label="Sort" options={SORT_OPTIONS} {...bind("sort")} />
        {Object.values(search).some(Boolean) && (
          <Button look="quiet" icon={X} onClick={() => void navigate({ to: ".", search: { view } })}>
            Clear
          </Button>
        )}
      </div>
    </>
  );
}

function SearchBox({ value = "", onChange }: { value?: string; onChange: (text: string) => void }) {
  const field = useRef<HTMLInputElement>(null);
  // The URL follows the keys a moment late, so it is the source only while the field is not in use.
  const [typed, setTyped] = useState<string>();
  useShortcuts({ "/": () => field.current?.focus() });
  return (
    <input
      ref={field}
      type="search"
      aria-label="Search issues"
      placeholder="Search issues…"
      value={typed ?? value}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(target.value);
      }}
      onBlur={() => setTyped(undefined)}
      className="control sm:w-48 md:min-h-7 md:py-0"
    />
  );
}
