// The components that show the company's records. The dashboard answers only if the plugin may read them.

import type * as Sdk from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import { Badge } from "@/components/badge";
import { Button } from "@/components/button";
import { type Choice, namedChoices, Select } from "@/components/fields";
import { Rows } from "@/components/layout";
import { Notice } from "@/components/notice";
import { humanize } from "@/lib/format";
import { useDebounced } from "@/lib/use-debounced";
import type { Named } from "../protocol";
import { useAnswer } from "./hooks";

export function IssuesList({ projectId, filters, initialSearch = "" }: Sdk.IssuesListProps) {
  const [typed, setTyped] = useState(initialSearch);
  const q = useDebounced(typed.trim()) || undefined;
  const { data, error } = useAnswer("issues", { ...filters, projectId: projectId ?? filters?.projectId, q });
  return (
    <div className="flex flex-col gap-2">
      <input
        type="search"
        aria-label="Search issues"
        placeholder="Search…"
        value={typed}
        onChange={({ target }) => setTyped(target.value)}
      />
      {error && <Notice tone="bad">{error.message}</Notice>}
      {data && (
        <Rows>
          {data.length === 0 && <p className="row text-muted">No issues.</p>}
          {data.map(({ identifier, title, status }) => (
            <a key={identifier} href={`/issues/${identifier}`} className="row">
              <span className="shrink-0 text-muted">{identifier}</span>
              <span className="flex-1 truncate">{title}</span>
              <Badge>{humanize(status)}</Badge>
            </a>
          ))}
        </Rows>
      )}
    </div>
  );
}

interface ChooserProps extends Sdk.ProjectPickerProps {
  choices: Choice[];
  error: Sdk.PluginBridgeError | null;
}

/** The browser's own list, which is not cut off at the edge of the frame. */
function Chooser({ error, placeholder, noneLabel, onChange, onConfirm, choices, value, className }: ChooserProps) {
  if (error) return <Notice tone="bad">{error.message}</Notice>;
  return (
    <Select
      {...{ choices, value, className }}
      aria-label={placeholder}
      blank={noneLabel}
      onChange={({ target }) => {
        onChange(target.value);
        onConfirm?.();
      }}
    />
  );
}

function offered(records: Named[], kind: string, chosen: string, withRetired?: boolean) {
  const keyed = records.map((record) => ({ ...record, id: kind + record.id }));
  return namedChoices(keyed.filter(({ id, isRetired }) => withRetired || !isRetired || id === chosen));
}

export function AssigneePicker({ includeTerminatedAgents, onChange, ...look }: Sdk.AssigneePickerProps) {
  const { data, error } = useAnswer("agents");
  const choices = offered(data ?? [], "agent:", look.value, includeTerminatedAgents);
  const choose = (value: string) =>
    onChange(value, { assigneeAgentId: value.split(":")[1] ?? null, assigneeUserId: null });
  return (
    <Chooser placeholder="Assignee" noneLabel="Nobody" {...look} choices={choices} error={error} onChange={choose} />
  );
}

export function ProjectPicker(props: Sdk.ProjectPickerProps) {
  const { data, error } = useAnswer("projects");
  const choices = offered(data ?? [], "", props.value, props.includeArchived);
  return <Chooser placeholder="Project" noneLabel="No project" {...props} choices={choices} error={error} />;
}

export function ManagedRoutinesList({
  routines,
  agents,
  projects,
  emptyMessage,
  ...list
}: Sdk.ManagedRoutinesListProps) {
  function row(routine: Sdk.ManagedRoutinesListItem) {
    const { key, title, status, href, cronExpression, lastRunStatus, missingRefs = [] } = routine;
    const isActive = status === "active";
    const details = [
      agents?.find(({ id }) => id === routine.assigneeAgentId)?.name,
      projects?.find(({ id }) => id === routine.projectId)?.name,
      cronExpression,
      lastRunStatus && `Last run: ${lastRunStatus}`,
      ...missingRefs.map(({ resourceKind, resourceKey }) => `Missing ${resourceKind} ${resourceKey}`),
    ];
    const buttons = [
      ["Run now", list.onRunNow, list.runningRoutineKey],
      [isActive ? "Pause" : "Resume", list.onToggleEnabled, list.statusMutationRoutineKey],
      ["Reconcile", list.onReconcile, list.reconcilingRoutineKey],
      ["Reset", list.onReset, list.resettingRoutineKey],
    ] as const;
    return (
      <div key={key} className="row flex-wrap">
        <div className="min-w-0 flex-1 basis-40">
          <a href={href ?? undefined} className="font-medium">
            {title}
          </a>
          <p className="text-xs text-muted">{details.filter(Boolean).join(" · ")}</p>
        </div>
        <Badge tone={isActive ? "good" : "neutral"}>{humanize(status)}</Badge>
        {buttons.map(
          ([label, act, busyKey]) =>
            act && (
              <Button key={label} look="quiet" busy={busyKey === key} onClick={() => act(routine, !isActive)}>
                {label}
              </Button>
            ),
        )}
      </div>
    );
  }

  return (
    <Rows>
      {routines.length > 0 ? routines.map(row) : <p className="row text-muted">{emptyMessage ?? "No routines."}</p>}
    </Rows>
  );
}
