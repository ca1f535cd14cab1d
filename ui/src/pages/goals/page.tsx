import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Box, Flag, type LucideIcon, Pencil, Plus, Target } from "lucide-react";
import type { ReactNode } from "react";
import { api, inCompany } from "@/api/client";
import { goalsQuery, milestonesQuery, projectsQuery, read } from "@/api/queries";
import type { Goal, Milestone, Project } from "@/api/types";
import { Badge } from "@/components/badge";
import { DialogButton } from "@/components/dialog";
import { Rows, Section } from "@/components/layout";
import { Meter } from "@/components/meter";
import { Empty, Loaded } from "@/components/states";
import { formatDay, formatMicros, humanize } from "@/lib/format";
import { sum } from "@/lib/lists";
import { type Branch, nest } from "@/lib/tree";
import { GoalPlugins } from "@/plugins/goal-dialog";
import { AssigneeIcon } from "@/records/issue";
import { useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { GoalDialog, MilestoneDialog, ProjectDialog } from "./dialogs";

interface Work {
  goals: Goal[];
  projects: Project[];
  milestones: Milestone[];
  projectCosts: { projectId: string | null; costMicros: number }[];
}

export default function GoalsPage() {
  const company = useCompany().id;
  const goalList = useQuery(goalsQuery(company));
  const projectList = useQuery(projectsQuery(company));
  const milestones = useQuery(milestonesQuery(company)).data ?? [];
  const projectCosts =
    useQuery(
      read(
        ["project-costs", company],
        () => api.GET("/api/companies/{companyId}/costs/by-project", inCompany(company)),
        ["cost_event"],
      ),
    ).data ?? [];
  const goals = goalList.data ?? [];
  const actions = (
    <>
      <DialogButton needs="member" icon={Plus} dialog={(close) => <ProjectDialog goals={goals} onClose={close} />}>
        Project
      </DialogButton>
      <DialogButton
        needs="member"
        icon={Plus}
        look="primary"
        dialog={(close) => <GoalDialog goals={goals} onClose={close} />}
      >
        Goal
      </DialogButton>
    </>
  );
  return (
    <Page title="Goals and projects" actions={actions}>
      <Loaded query={goalList}>
        {() => (
          <Loaded query={projectList}>
            {(projects) => <Tree {...{ goals, projects, milestones, projectCosts }} />}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}

function Tree(work: Work) {
  const loose = work.projects.filter(({ goalIds }) => goalIds.length === 0);
  if (work.goals.length + loose.length === 0) {
    return (
      <Empty icon={Target} title="No goals yet">
        Agents are told the goal behind every issue. Projects and milestones break a goal down.
      </Empty>
    );
  }
  return (
    <>
      {nest(
        work.goals,
        (goal) => goal.id,
        (goal) => goal.parentId,
      ).map((branch) => (
        <Rows key={branch.item.id}>
          <GoalRows branch={branch} depth={0} work={work} />
        </Rows>
      ))}
      {loose.length > 0 && (
        <Section title="Projects without a goal">
          <Rows>
            {loose.map((project) => (
              <ProjectRows key={project.id} project={project} depth={0} work={work} />
            ))}
          </Rows>
        </Section>
      )}
    </>
  );
}

const flatten = ({ item, children }: Branch<Goal>): Goal[] => [item, ...children.flatMap(flatten)];

function GoalRows({ branch, depth, work }: { branch: Branch<Goal>; depth: number; work: Work }) {
  const goal = branch.item;
  const withSubGoals = flatten(branch);
  return (
    <>
      <TreeRow
        icon={Target}
        depth={depth}
        name={goal.title}
        note={goal.description}
        filter={{ goal: goal.id }}
        status={goal.status === "active" ? undefined : goal.status}
        agentId={goal.ownerAgentId}
        progress={{
          done: sum(withSubGoals, (one) => one.progress.done),
          total: sum(withSubGoals, (one) => one.progress.total),
        }}
        costMicros={sum(withSubGoals, (one) => one.costMicros)}
        editor={(close) => <GoalDialog goal={goal} goals={work.goals} onClose={close} />}
      >
        <GoalPlugins goal={goal} />
      </TreeRow>
      {work.projects
        .filter(({ goalIds }) => goalIds.includes(goal.id))
        .map((project) => (
          <ProjectRows key={project.id} project={project} depth={depth + 1} work={work} />
        ))}
      {branch.children.map((child) => (
        <GoalRows key={child.item.id} branch={child} depth={depth + 1} work={work} />
      ))}
    </>
  );
}

function ProjectRows({ project, depth, work }: { project: Project; depth: number; work: Work }) {
  const { id, name, status, pauseReason, archivedAt } = project;
  const state = archivedAt ? "archived" : pauseReason ? "out_of_budget" : status;
  return (
    <>
      <TreeRow
        icon={Box}
        depth={depth}
        name={name}
        note={noteOf(project)}
        filter={{ project: id }}
        status={state === "in_progress" ? undefined : state}
        agentId={project.leadAgentId}
        progress={project.progress}
        costMicros={work.projectCosts.find(({ projectId }) => projectId === id)?.costMicros ?? 0}
        editor={(close) => <ProjectDialog project={project} goals={work.goals} onClose={close} />}
      >
        <DialogButton
          needs="member"
          icon={Plus}
          label={`Add a milestone to ${name}`}
          dialog={(close) => <MilestoneDialog projectId={id} onClose={close} />}
        />
      </TreeRow>
      {work.milestones
        .filter(({ projectId }) => projectId === id)
        .map((milestone) => (
          <TreeRow
            key={milestone.id}
            icon={Flag}
            depth={depth + 1}
            name={milestone.name}
            note={noteOf(milestone)}
            filter={{ milestone: milestone.id }}
            progress={milestone.progress}
            editor={(close) => <MilestoneDialog milestone={milestone} projectId={id} onClose={close} />}
          />
        ))}
    </>
  );
}

function noteOf({ targetDate, description }: Pick<Project, "targetDate" | "description">) {
  return [targetDate && `Due ${formatDay(targetDate)}.`, description].filter(Boolean).join(" ");
}

interface RowProps {
  icon: LucideIcon;
  depth: number;
  name: string;
  note?: string | null;
  /** Selects the row's issues. */
  filter: Partial<Record<"goal" | "project" | "milestone", string>>;
  status?: string;
  agentId?: string | null;
  progress: Project["progress"];
  costMicros?: number;
  editor: (close: () => void) => ReactNode;
  children?: ReactNode;
}

function TreeRow({
  icon: Icon,
  depth,
  name,
  note,
  filter,
  status,
  agentId,
  progress,
  costMicros,
  editor,
  children,
}: RowProps) {
  return (
    <div className="flex items-center pr-1.5 hover:bg-hover">
      <Link
        from="/$company"
        to="/$company/issues"
        search={filter}
        className="row min-w-0 flex-1 flex-wrap gap-y-1 py-2.5"
        style={{ paddingLeft: 12 + depth * 22 }}
      >
        <span className="flex min-w-0 flex-1 basis-56 gap-2.5">
          <Icon className="mt-0.5 text-muted" />
          <span className="min-w-0">
            <span className="block font-medium wrap-anywhere">{name}</span>
            {note && <span className="line-clamp-2 wrap-anywhere text-muted">{note}</span>}
          </span>
          {status && <Badge tone={status === "out_of_budget" ? "bad" : "neutral"}>{humanize(status)}</Badge>}
        </span>
        <span className="flex items-center gap-2.5 text-xs text-muted tabular-nums max-sm:pl-6.5">
          {agentId && <AssigneeIcon issue={{ assigneeAgentId: agentId }} />}
          <Meter label="Issues done" value={progress.done} most={progress.total} className="w-12 sm:w-28" />
          <span className="sm:w-16">
            {progress.done} of {progress.total}
          </span>
          <span className="text-right sm:w-16">{costMicros !== undefined && formatMicros(costMicros)}</span>
        </span>
      </Link>
      <div className="flex justify-end max-sm:flex-col sm:min-w-14">
        {children}
        <DialogButton needs="member" icon={Pencil} label={`Edit ${name}`} dialog={editor} />
      </div>
    </div>
  );
}
