import { X } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import type { Issue, IssueFields } from "@/api/types";
import { Button } from "@/components/button";
import { useMay } from "@/components/rights";
import { useShortcuts } from "@/lib/use-shortcuts";
import { AssigneePicker, LabelPicker, PriorityPicker, ProjectPicker, StatusPicker } from "./pickers";
import { useChangeIssues } from "./use-change-issues";

export type Selection = ReturnType<typeof useSelection>;

/** Which of `issues` are selected. One that a filter hides is no longer among them. */
export function useSelection(issues: Issue[]) {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const anchor = useRef<string>(undefined);
  const mayChange = useMay("member");

  function toggle(id: string, asRange = false) {
    const ends = [anchor.current, id].map((end) => issues.findIndex((issue) => issue.id === end));
    const [from, to] = [Math.min(...ends), Math.max(...ends)];
    const touched = asRange && from >= 0 ? issues.slice(from, to + 1).map((issue) => issue.id) : [id];
    const next = new Set(ids);
    for (const one of touched) next[ids.has(id) ? "delete" : "add"](one);
    anchor.current = id;
    setIds(next);
  }

  return {
    issues: mayChange && ids.size > 0 ? issues.filter(({ id }) => ids.has(id)) : [],
    listed: issues.length,
    has: (id: string) => mayChange && ids.has(id),
    toggle,
    toggleOnKey: (id: string) => (event: KeyboardEvent) =>
      event.key.toLowerCase() === "x" && toggle(id, event.shiftKey),
    all: () => setIds(new Set(issues.map(({ id }) => id))),
    clear: () => setIds(new Set()),
  };
}

export function SelectBox({ issue, selection }: { issue: Issue; selection: Selection }) {
  const mayChange = useMay("member");
  return (
    <label className="flex h-9 w-9 shrink-0 items-center justify-center">
      <input
        type="checkbox"
        hidden={!mayChange}
        aria-label={`Select ${issue.identifier}`}
        checked={selection.has(issue.id)}
        onChange={({ nativeEvent }) => selection.toggle(issue.id, (nativeEvent as MouseEvent).shiftKey)}
        className="size-3.5 opacity-0 group-focus-within:opacity-100 group-hover:opacity-100 checked:opacity-100 pointer-coarse:opacity-100"
      />
    </label>
  );
}

export function BulkBar({ selection }: { selection: Selection }) {
  const { issues } = selection;
  const changeIssues = useChangeIssues();
  const change = (fields: IssueFields) => changeIssues.mutate(issues.map((issue) => [issue, fields]));
  const sharedLabels = (issues[0]?.labelIds ?? []).filter((id) =>
    issues.every(({ labelIds }) => labelIds.includes(id)),
  );

  function toggleLabel(label: string) {
    const added = sharedLabels.includes(label) ? [] : [label];
    changeIssues.mutate(
      issues.map((issue) => [issue, { labelIds: [...issue.labelIds.filter((id) => id !== label), ...added] }]),
    );
  }

  useShortcuts({ Escape: selection.clear });
  return (
    <div
      role="toolbar"
      aria-label="Change the selected issues"
      className="card absolute inset-x-3 bottom-4 z-10 mx-auto flex w-fit flex-wrap items-center gap-1.5 p-2 shadow-float"
    >
      <span className="px-1.5 font-medium">{changeIssues.isPending ? "Saving…" : `${issues.length} selected`}</span>
      <StatusPicker onChange={change} shortcut="s" />
      <PriorityPicker onChange={change} shortcut="p" />
      <AssigneePicker onChange={change} shortcut="a" />
      <ProjectPicker onChange={change} />
      <LabelPicker chosen={sharedLabels} known={issues[0]?.labels} onToggle={toggleLabel} shortcut="l" />
      {issues.length < selection.listed && (
        <Button look="quiet" onClick={selection.all}>
          Select all {selection.listed}
        </Button>
      )}
      <Button icon={X} label="Clear the selection" onClick={selection.clear} />
    </div>
  );
}
