import { useInfiniteQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { type DragEvent, type ReactNode, useState } from "react";
import { type IssueFilter, issuesQuery } from "@/api/queries";
import type { Issue, IssueStatus } from "@/api/types";
import { idOf } from "@/components/paged-list";
import { useMay } from "@/components/rights";
import { Loaded, ShowMore } from "@/components/states";
import { VirtualList } from "@/components/virtual-list";
import { humanize } from "@/lib/format";
import {
  AssigneeIcon,
  isOpen,
  ISSUE_STATUSES,
  IssueLink,
  IssueStatusIcon,
  LabelChip,
  PriorityIcon,
} from "@/records/issue";
import { useCompany } from "@/shell/company";
import { StateMark } from "./marks";
import { BulkBar, SelectBox, type Selection, useSelection } from "./selection";
import { useChangeIssues } from "./use-change-issues";

const DRAGGED_ISSUE = "application/x-holdco-issue";

export function IssueBoard({ filter }: { filter: IssueFilter }) {
  const statuses = ISSUE_STATUSES.filter((status) => !filter.status || filter.status.split(",").includes(status));
  // Closed issues pile up, and in one list they would crowd out the open ones.
  const open = useIssuesIn(
    statuses.filter((status) => isOpen({ status })),
    filter,
  );
  const closed = useIssuesIn(
    statuses.filter((status) => !isOpen({ status })),
    { ...filter, sortField: filter.sortField ?? "updated", limit: 100 },
  );
  // For a moment after a move, an issue can be in both lists.
  const issues = [...new Map([...open.rows, ...closed.rows].map((issue) => [issue.id, issue])).values()];
  const byStatus = Map.groupBy(issues, ({ status }) => status);
  const selection = useSelection(statuses.flatMap((status) => byStatus.get(status) ?? []));
  const changeIssues = useChangeIssues();

  function move(id: string, status: IssueStatus) {
    const moved = selection.has(id) ? selection.issues : issues.filter((issue) => issue.id === id);
    changeIssues.mutate(moved.filter((issue) => issue.status !== status).map((issue) => [issue, { status }]));
  }

  return (
    <div className="flex min-h-0 flex-1 gap-2 overflow-x-auto p-3">
      {statuses.map((status) => {
        const { query } = isOpen({ status }) ? open : closed;
        const rows = byStatus.get(status) ?? [];
        return (
          <Column
            key={status}
            status={status}
            count={`${rows.length}${query.hasNextPage ? "+" : ""}`}
            isFolded={rows.length === 0 && issues.length > 0 && query.isSuccess && !query.hasNextPage}
            onDrop={(id) => move(id, status)}
          >
            <Loaded query={query}>
              {() => (
                <VirtualList label={`${humanize(status)} issues`} rows={rows} keyOf={idOf} rowHeight={96}>
                  {(issue) => <Card issue={issue} selection={selection} />}
                </VirtualList>
              )}
            </Loaded>
            <ShowMore query={query} look="quiet">
              Show more
            </ShowMore>
          </Column>
        );
      })}
      {selection.issues.length > 0 && <BulkBar selection={selection} />}
    </div>
  );
}

function useIssuesIn(statuses: IssueStatus[], filter: IssueFilter) {
  const enabled = statuses.length > 0;
  const query = useInfiniteQuery({ ...issuesQuery(useCompany().id, { ...filter, status: statuses.join() }), enabled });
  return { query, rows: (enabled && query.data) || [] };
}

interface ColumnProps {
  status: IssueStatus;
  count: string;
  /** An empty column shrinks to a strip, on which cards can still be dropped. */
  isFolded: boolean;
  onDrop: (issueId: string) => void;
  children: ReactNode;
}

function Column({ status, count, isFolded, onDrop, children }: ColumnProps) {
  const [isTarget, setIsTarget] = useState(false);

  function accept(event: DragEvent) {
    if (!event.dataTransfer.types.includes(DRAGGED_ISSUE)) return;
    event.preventDefault();
    setIsTarget(event.type === "dragover");
    if (event.type === "drop") onDrop(event.dataTransfer.getData(DRAGGED_ISSUE));
  }

  return (
    <section
      aria-label={humanize(status)}
      onDragOver={accept}
      onDrop={accept}
      onDragLeave={() => setIsTarget(false)}
      className={clsx(
        "flex flex-col rounded-lg",
        isFolded ? "w-10 shrink-0" : "max-w-96 min-w-56 flex-1",
        isTarget ? "bg-accent/10" : "bg-sunken",
      )}
    >
      <h2
        className={clsx(
          "flex shrink-0 items-center gap-2 font-medium",
          isFolded ? "w-10 py-3 text-muted [writing-mode:vertical-lr]" : "h-10 px-3",
        )}
      >
        <IssueStatusIcon status={status} />
        {humanize(status)}
        <span className="font-normal text-muted">{count}</span>
      </h2>
      {!isFolded && children}
    </section>
  );
}

function Card({ issue, selection }: { issue: Issue; selection: Selection }) {
  const mayMove = useMay("member");
  return (
    <div
      onDragStart={(event) => mayMove && event.dataTransfer.setData(DRAGGED_ISSUE, issue.id)}
      onKeyDown={selection.toggleOnKey(issue.id)}
      className="group relative px-2 pb-2"
    >
      <IssueLink
        issue={issue.identifier}
        className={clsx("row card flex-col items-stretch gap-1.5 py-2.5", selection.has(issue.id) && "border-accent")}
      >
        <span className="text-xs text-muted">{issue.identifier}</span>
        <span className="line-clamp-2 font-medium wrap-anywhere">{issue.title}</span>
        <span className="flex flex-wrap items-center gap-1.5">
          <PriorityIcon priority={issue.priority} />
          <StateMark issue={issue} />
          {issue.labels.slice(0, 2).map((label) => (
            <LabelChip key={label.id} label={label} />
          ))}
          <span className="ml-auto">
            <AssigneeIcon issue={issue} />
          </span>
        </span>
      </IssueLink>
      <div className="absolute top-0 right-2">
        <SelectBox issue={issue} selection={selection} />
      </div>
    </div>
  );
}
