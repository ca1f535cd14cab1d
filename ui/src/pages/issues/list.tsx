import { useInfiniteQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { CircleDot, SearchX } from "lucide-react";
import { type IssueFilter, issuesQuery } from "@/api/queries";
import { Button } from "@/components/button";
import { PagedList } from "@/components/paged-list";
import { Only } from "@/components/rights";
import { Empty } from "@/components/states";
import { Ago } from "@/components/time";
import { AssigneeIcon, isOpen, IssueLink, IssueStatusIcon, LabelChip, PriorityIcon } from "@/records/issue";
import { useCompany } from "@/shell/company";
import { showOverlay } from "@/shell/overlays";
import { StateMark } from "./marks";
import { BulkBar, SelectBox, useSelection } from "./selection";

export function IssueList({ filter }: { filter: IssueFilter }) {
  const query = useInfiniteQuery(issuesQuery(useCompany().id, filter));
  const selection = useSelection(query.data ?? []);
  const empty = Object.values(filter).some(Boolean) ? (
    <Empty icon={SearchX} title="No issue matches">
      Try other words, or clear the filters.
    </Empty>
  ) : (
    <Empty
      icon={CircleDot}
      title="No issues yet"
      action={
        <Only needs="member">
          <Button look="primary" onClick={() => showOverlay("newIssue")}>
            Create the first issue
          </Button>
        </Only>
      }
    >
      An issue is a piece of work. Assign one to an agent, and the agent starts on it.
    </Empty>
  );
  return (
    <>
      <PagedList label="Issues" query={query} rowHeight={41} empty={empty}>
        {(issue) => (
          <div
            onKeyDown={selection.toggleOnKey(issue.id)}
            className={clsx(
              "group flex items-center border-b",
              selection.has(issue.id) ? "bg-accent/10" : "hover:bg-hover",
            )}
          >
            <SelectBox issue={issue} selection={selection} />
            <IssueLink issue={issue.identifier} className="row min-w-0 flex-1 pl-1 hover:bg-transparent md:pr-4">
              <PriorityIcon priority={issue.priority} />
              <span className="hidden min-w-14 shrink-0 text-muted sm:block">{issue.identifier}</span>
              <IssueStatusIcon status={issue.status} />
              <span className={clsx("flex-1 truncate", isOpen(issue) ? "font-medium" : "text-muted")}>
                {issue.title}
              </span>
              <span className="hidden gap-1 lg:flex">
                {issue.labels.slice(0, 3).map((label) => (
                  <LabelChip key={label.id} label={label} />
                ))}
              </span>
              <StateMark issue={issue} />
              <AssigneeIcon issue={issue} />
              <span className="hidden w-16 text-right text-xs sm:block">
                <Ago time={issue.updatedAt} />
              </span>
            </IssueLink>
          </div>
        )}
      </PagedList>
      {selection.issues.length > 0 && <BulkBar selection={selection} />}
    </>
  );
}
