import { Link } from "@tanstack/react-router";
import { CircleDollarSign, CornerLeftUp, Flag, History, Receipt, X } from "lucide-react";
import type { ReactNode } from "react";
import { milestonesQuery } from "@/api/queries";
import type { IssueDetail, IssueFields, IssueOverview } from "@/api/types";
import { Button } from "@/components/button";
import { namedChoices } from "@/components/fields";
import { Picker } from "@/components/picker";
import { useMay } from "@/components/rights";
import { formatMicros } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { useOnDemand } from "@/lib/use-on-demand";
import {
  AssigneePicker,
  GoalPicker,
  IssuePicker,
  LabelPicker,
  PriorityPicker,
  ProjectPicker,
  Shown,
  StatusPicker,
} from "../issues/pickers";
import { useChangeIssues } from "../issues/use-change-issues";
import { ReviewerPicker } from "./reviewers";

const VALUE = "flex min-h-8 min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left enabled:hover:bg-hover";

export function Properties({ issue, overview }: { issue: IssueDetail; overview: IssueOverview | undefined }) {
  const changeIssues = useChangeIssues();
  const milestones = useOnDemand(milestonesQuery(issue.companyId));
  const onChange = (change: IssueFields) => changeIssues.mutate([[issue, change]]);
  const look = { className: VALUE, disabled: !useMay("member") };
  const shared = { onChange, ...look };
  const ownMilestones = namedChoices(milestones.rows.filter(({ projectId }) => projectId === issue.projectId));
  const [parent] = issue.ancestors;
  return (
    <dl className="grid grid-cols-2 gap-y-0.5 max-lg:-mx-2 lg:sticky lg:top-6 lg:grid-cols-1">
      <Property name="Status">
        <StatusPicker value={issue.status} shortcut="s" {...shared} />
      </Property>
      <Property name="Priority">
        <PriorityPicker value={issue.priority} shortcut="p" {...shared} />
      </Property>
      <Property name="Assignee">
        <AssigneePicker
          value={issue.assigneeSquadId ?? issue.assigneeAgentId ?? issue.assigneeUserId}
          shortcut="a"
          {...shared}
        />
      </Property>
      <Property name="Reviewers">
        <ReviewerPicker issue={issue} {...shared} />
      </Property>
      <Property name="Labels">
        <LabelPicker
          chosen={issue.labelIds}
          known={issue.labels}
          onToggle={(id) => onChange({ labelIds: toggled(issue.labelIds, id) })}
          shortcut="l"
          disabled={look.disabled}
          className={`${VALUE} flex-wrap py-1`}
        />
      </Property>
      <Property name="Goal">
        <GoalPicker value={issue.goalId} name={issue.goal?.title} {...shared} />
      </Property>
      <Property name="Project">
        <ProjectPicker value={issue.projectId} name={issue.project?.name} {...shared} />
      </Property>
      {issue.projectId && (
        <Property name="Milestone">
          <Picker
            label="Set milestone"
            options={[{ value: "", label: "No milestone" }, ...ownMilestones]}
            chosen={[issue.milestoneId]}
            onOpen={milestones.load}
            onPick={(id) => onChange({ milestoneId: id || null })}
            {...look}
          >
            <Shown
              option={overview?.milestone ? { label: overview.milestone.name } : undefined}
              icon={<Flag />}
              blank="Milestone"
            />
          </Picker>
        </Property>
      )}
      <Property name="Parent">
        <IssuePicker
          label="Make it a sub-issue of"
          except={[issue.id]}
          onPick={({ id }) => onChange({ parentId: id })}
          {...look}
        >
          <Shown
            option={parent && { label: `${parent.identifier} ${parent.title}` }}
            icon={<CornerLeftUp />}
            blank="Parent"
          />
        </IssuePicker>
        {parent && !look.disabled && (
          <Button icon={X} label="Remove the parent" onClick={() => onChange({ parentId: null })} />
        )}
      </Property>
      <Property name="Cost">
        <span className={VALUE} title="With its sub-issues">
          <CircleDollarSign className="text-muted" />{" "}
          {overview && `${formatMicros(overview.cost.withSubIssues.costMicros)} so far`}
        </span>
      </Property>
      {issue.billingCode && (
        <Property name="Billing">
          <span className={VALUE} title="Billing code">
            <Receipt className="text-muted" /> {issue.billingCode}
          </span>
        </Property>
      )}
      <Property name="Record">
        <Link
          from="/$company"
          to="/$company/activity"
          search={{ issue: issue.id }}
          className={`${VALUE} hover:bg-hover`}
        >
          <History className="text-muted" /> Every change
        </Link>
      </Property>
    </dl>
  );
}

function Property({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="flex min-w-0 items-center">
      <dt className="sr-only">{name}</dt>
      <dd className="flex min-w-0 flex-1 items-center">{children}</dd>
    </div>
  );
}
