import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import type { Issue, IssueStatus, Label, Priority } from "@/api/types";
import type { Option } from "@/components/picker";
import { humanize } from "@/lib/format";
import { useAgent, useMember } from "@/shell/company";
import { Avatar } from "./agent";

const cutOut = (d: string) => (
  <>
    <circle cx="8" cy="8" r="6" fill="currentColor" />
    <path d={d} className="stroke-page" />
  </>
);
const pie = (d: string) => <path d={d} fill="currentColor" stroke="none" />;

/** In the order of the board's columns. */
const STATUS_LOOKS: Record<IssueStatus, { color: string; inside?: ReactNode }> = {
  backlog: { color: "text-muted [stroke-dasharray:1_2.8]" },
  todo: { color: "text-muted" },
  in_progress: { color: "text-[#d99a14]", inside: pie("M8 4.25a3.75 3.75 0 0 1 0 7.5z") },
  in_review: { color: "text-good", inside: pie("M8 4.25A3.75 3.75 0 1 1 4.25 8H8z") },
  blocked: { color: "text-bad", inside: <path d="M5.5 8h5" /> },
  done: { color: "text-accent", inside: cutOut("m5.4 8.2 1.8 1.8 3.4-3.8") },
  cancelled: { color: "text-muted", inside: cutOut("m5.9 5.9 4.2 4.2m0-4.2-4.2 4.2") },
};

const PRIORITY_BARS: Record<Priority, number> = { critical: 4, high: 3, medium: 2, low: 1 };

export const ISSUE_STATUSES = Object.keys(STATUS_LOOKS) as IssueStatus[];

export function isOpen({ status }: { status: IssueStatus }) {
  return status !== "done" && status !== "cancelled";
}

/** As a status filter. */
export const OPEN_STATUSES = ISSUE_STATUSES.filter((status) => isOpen({ status })).join();

export function IssueStatusIcon({ status }: { status: IssueStatus }) {
  const { color, inside } = STATUS_LOOKS[status];
  return (
    <svg
      role="img"
      aria-label={humanize(status)}
      viewBox="0 0 16 16"
      fill="none"
      stroke="currentColor"
      strokeWidth="1.5"
      strokeLinecap="round"
      className={clsx("size-4 shrink-0", color)}
    >
      <circle cx="8" cy="8" r="6" />
      {inside}
    </svg>
  );
}

export function PriorityIcon({ priority }: { priority: Priority }) {
  return (
    <svg
      role="img"
      aria-label={`${humanize(priority)} priority`}
      viewBox="0 0 16 16"
      className="size-4 shrink-0 fill-muted"
    >
      {priority === "critical" ? (
        <>
          <rect x="1.5" y="1.5" width="13" height="13" rx="3" className="fill-bad" />
          <path d="M8 4.5v4m0 2.8v.1" strokeWidth="1.8" strokeLinecap="round" className="stroke-page" />
        </>
      ) : (
        [1, 2, 3].map((bar) => (
          <rect
            key={bar}
            x={bar * 4.5 - 2.5}
            y={12 - bar * 3}
            width="3"
            height={2 + bar * 3}
            rx="1"
            opacity={bar <= PRIORITY_BARS[priority] ? 1 : 0.3}
          />
        ))
      )}
    </svg>
  );
}

export const STATUS_OPTIONS: Option[] = ISSUE_STATUSES.map((status) => ({
  value: status,
  label: humanize(status),
  icon: <IssueStatusIcon status={status} />,
}));

export const PRIORITY_OPTIONS: Option[] = (Object.keys(PRIORITY_BARS) as Priority[]).map((priority) => ({
  value: priority,
  label: humanize(priority),
  icon: <PriorityIcon priority={priority} />,
}));

export function AssigneeIcon({ issue }: { issue: Partial<Pick<Issue, "assigneeAgentId" | "assigneeUserId">> }) {
  const agent = useAgent(issue.assigneeAgentId);
  const person = useMember(issue.assigneeUserId);
  const name = agent?.name ?? person?.name;
  const label = name ?? "Unassigned";
  return (
    <span role="img" aria-label={label} title={label} className="flex">
      {name ? <Avatar name={name} square={!agent} /> : <CircleDashed className="size-4.5 text-muted" />}
    </span>
  );
}

export function LabelDot({ color }: { color: string }) {
  return <span className="block size-2 shrink-0 rounded-full" style={{ backgroundColor: color }} />;
}

export function LabelChip({ label }: { label: Pick<Label, "name" | "color"> }) {
  return (
    <span className="inline-flex h-5 max-w-32 items-center gap-1.5 rounded-full border border-edge px-2 text-xs text-soft">
      <LabelDot color={label.color} />
      <span className="truncate">{label.name}</span>
    </span>
  );
}

export function labelOptions(labels: Label[] = []): Option[] {
  return labels.map(({ id, name, color }) => ({ value: id, label: name, icon: <LabelDot color={color} /> }));
}

/** `issue` is an identifier, such as ACM-12, or an id. */
export function IssueLink({
  issue,
  tab,
  ...link
}: {
  issue: string;
  tab?: string;
  className?: string;
  children: ReactNode;
}) {
  return <Link from="/$company" to="/$company/issues/$issue" params={{ issue }} search={{ tab }} {...link} />;
}

export type IssueBrief = Pick<Issue, "id" | "identifier" | "title" | "status"> &
  Partial<Pick<Issue, "assigneeAgentId">>;

/** An issue in a short list. */
export function IssueRow({ issue, children }: { issue: IssueBrief; children?: ReactNode }) {
  return (
    <IssueLink issue={issue.identifier} className="row min-w-0 flex-1">
      <IssueStatusIcon status={issue.status} />
      <span className="shrink-0 text-muted">{issue.identifier}</span>
      <span className="flex-1 truncate">{issue.title}</span>
      {children}
      <AssigneeIcon issue={issue} />
    </IssueLink>
  );
}
