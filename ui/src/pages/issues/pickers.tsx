import { Box, CircleDashed, CircleDot, SignalHigh, Tag, Target, Users } from "lucide-react";
import { type ReactNode, useState } from "react";
import { goalsQuery, labelsQuery, projectsQuery } from "@/api/queries";
import type { IssueFields, IssueStatus, Label, Priority } from "@/api/types";
import { namedChoices } from "@/components/fields";
import { type Option, Picker } from "@/components/picker";
import { useOnDemand } from "@/lib/use-on-demand";
import { agentOptions, Avatar, personOptions } from "@/records/agent";
import {
  type IssueBrief,
  IssueStatusIcon,
  LabelChip,
  labelOptions,
  PRIORITY_OPTIONS,
  STATUS_OPTIONS,
} from "@/records/issue";
import { useIssueSearch } from "@/records/use-issue-search";
import { useAgent, useAgents, useCompany, useMembers, useSquads } from "@/shell/company";

// The pickers of an issue's properties, shared by its page, the new-issue dialog and the bar for bulk changes.

interface Props<Value> {
  value?: Value | null;
  onChange: (change: IssueFields) => void;
  className?: string;
  shortcut?: string;
  disabled?: boolean;
}

export function Shown({ option, icon, blank }: { option?: Partial<Option>; icon: ReactNode; blank: string }) {
  return (
    <>
      <span aria-hidden className="flex text-muted">
        {option?.icon ?? icon}
      </span>
      {option && <span className="sr-only">{blank}: </span>}
      <span className={option ? "truncate" : "text-muted"}>{option?.label ?? blank}</span>
    </>
  );
}

export function StatusPicker({ value, onChange, ...look }: Props<IssueStatus>) {
  return (
    <Picker
      label="Set status"
      options={STATUS_OPTIONS}
      chosen={[value]}
      onPick={(status) => onChange({ status: status as IssueStatus })}
      {...look}
    >
      <Shown option={STATUS_OPTIONS.find((option) => option.value === value)} icon={<CircleDot />} blank="Status" />
    </Picker>
  );
}

export function PriorityPicker({ value, onChange, ...look }: Props<Priority>) {
  return (
    <Picker
      label="Set priority"
      options={PRIORITY_OPTIONS}
      chosen={[value]}
      onPick={(priority) => onChange({ priority: priority as Priority })}
      {...look}
    >
      <Shown
        option={PRIORITY_OPTIONS.find((option) => option.value === value)}
        icon={<SignalHigh />}
        blank="Priority"
      />
    </Picker>
  );
}

/** `value` is the id of a squad, an agent or a person. */
export function AssigneePicker({ value, onChange, ...look }: Props<string>) {
  const agent = useAgent(value);
  const people = personOptions(useMembers());
  const squads = useSquads().filter(({ leaderAgentId }) => leaderAgentId);
  const options = [
    ...agentOptions(useAgents(), { value: "", label: "Nobody" }),
    ...squads.map(({ id, name }) => ({ value: id, label: name, icon: <Users className="text-muted" /> })),
    ...people,
  ];
  const shown = agent
    ? { label: agent.name, icon: <Avatar name={agent.name} /> }
    : options.find((option) => value && option.value === value);

  function assign(id: string) {
    const isPerson = people.some((person) => person.value === id);
    const squad = squads.find((squad) => squad.id === id);
    onChange({
      assigneeAgentId: squad?.leaderAgentId ?? ((!isPerson && id) || null),
      assigneeUserId: isPerson ? id : null,
      assigneeSquadId: squad?.id ?? null,
    });
  }

  return (
    <Picker label="Assign to" options={options} chosen={[value]} onPick={assign} {...look}>
      <Shown option={shown} icon={<CircleDashed />} blank="Assignee" />
    </Picker>
  );
}

/** `name` is that of the present value, so that the list need not be read until the picker opens. */
export function ProjectPicker({ value, name, onChange, ...look }: Props<string> & { name?: string }) {
  const projects = useOnDemand(projectsQuery(useCompany().id), !!value && !name);
  const options = namedChoices(projects.rows.filter(({ archivedAt }) => !archivedAt));
  return (
    <Picker
      label="Set project"
      options={[{ value: "", label: "No project" }, ...options]}
      chosen={[value]}
      onOpen={projects.load}
      onPick={(id) => id !== value && onChange({ projectId: id || null, milestoneId: null })}
      {...look}
    >
      <Shown option={shownAmong(options, value, name)} icon={<Box />} blank="Project" />
    </Picker>
  );
}

export function GoalPicker({ value, name, onChange, ...look }: Props<string> & { name?: string }) {
  const goals = useOnDemand(goalsQuery(useCompany().id));
  const options = goals.rows.map(({ id, title }) => ({ value: id, label: title }));
  return (
    <Picker
      label="Set goal"
      options={[{ value: "", label: "No goal" }, ...options]}
      chosen={[value]}
      onOpen={goals.load}
      onPick={(id) => onChange({ goalId: id || null })}
      {...look}
    >
      <Shown option={shownAmong(options, value, name)} icon={<Target />} blank="Goal" />
    </Picker>
  );
}

function shownAmong(options: Option[], value: string | null | undefined, name: string | undefined) {
  return value ? (options.find((option) => option.value === value) ?? { label: name ?? "…" }) : undefined;
}

interface LabelProps extends Pick<Props<never>, "className" | "shortcut" | "disabled"> {
  chosen: string[];
  /** Labels that are known without reading the list. */
  known?: Label[];
  onToggle: (id: string) => void;
}

export function LabelPicker({ chosen, known = [], onToggle, ...look }: LabelProps) {
  const labels = useOnDemand(labelsQuery(useCompany().id));
  const shown = (labels.rows.length > 0 ? labels.rows : known).filter(({ id }) => chosen.includes(id));
  return (
    <Picker
      multiple
      label="Set labels"
      empty="No such label. Add labels in Settings."
      options={labelOptions(labels.rows)}
      chosen={chosen}
      onOpen={labels.load}
      onPick={onToggle}
      {...look}
    >
      {shown.length > 0 ? (
        shown.map((label) => <LabelChip key={label.id} label={label} />)
      ) : (
        <Shown icon={<Tag />} blank="Labels" />
      )}
    </Picker>
  );
}

interface IssueProps {
  label: string;
  except?: string[];
  disabled?: boolean;
  onPick: (issue: IssueBrief) => void;
  className?: string;
  children: ReactNode;
}

export function IssuePicker({ except = [], onPick, ...picker }: IssueProps) {
  const [typed, setTyped] = useState("");
  const [opened, setOpened] = useState(false);
  const { issues, status } = useIssueSearch(typed, opened);
  const options = issues
    .filter(({ id }) => !except.includes(id))
    .map(({ id, identifier, title, status }) => ({
      value: id,
      label: `${identifier} ${title}`,
      icon: <IssueStatusIcon status={status} />,
    }));
  return (
    <Picker
      {...picker}
      options={options}
      empty={status}
      onOpen={() => setOpened(true)}
      onSearch={setTyped}
      onPick={(picked) => issues.filter(({ id }) => id === picked).forEach((issue) => onPick(issue))}
    />
  );
}
