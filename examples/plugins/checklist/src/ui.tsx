import {
  KeyValueList,
  type PluginDetailTabProps,
  Spinner,
  useHostNavigation,
  usePluginAction,
  usePluginData,
  usePluginStream,
  usePluginToast,
} from "@paperclipai/plugin-sdk/ui";
import { type SubmitEvent, useEffect, useState } from "react";
import type { Checklist } from "./worker";

/** Data that reloads whenever anybody changes a checklist. */
function useLiveData<T>(key: string, params?: Record<string, unknown>) {
  const result = usePluginData<T>(key, params);
  const { lastEvent } = usePluginStream("changes");
  const { refresh } = result;
  useEffect(() => {
    if (lastEvent) refresh();
  }, [lastEvent, refresh]);
  return result;
}

export function Steps({ context: { entityId: issueId } }: PluginDetailTabProps) {
  const { data, error, refresh } = useLiveData<Checklist>("checklist", { issueId });
  const action = usePluginAction("change");
  const toast = usePluginToast();
  const [typed, setTyped] = useState("");
  const change = (step: object, onSaved?: () => void) =>
    action({ issueId, ...step })
      .then(onSaved)
      .then(refresh, ({ message }: Error) => toast({ title: "Not saved", body: message, tone: "error" }));

  function add(event: SubmitEvent) {
    event.preventDefault();
    // What has been typed meanwhile stays.
    change({ text: typed }, () => setTyped((now) => (now === typed ? "" : now)));
  }

  if (!data) return error ? <p role="alert">{error.message}</p> : <Spinner />;
  return (
    <div className="flex flex-col gap-2">
      {data.steps.map(({ text, done }) => (
        <div key={text} className="flex items-center gap-2">
          <label className="flex flex-1 items-center gap-2">
            <input type="checkbox" checked={done} onChange={() => change({ text, done: !done })} />
            <span className={done ? "text-muted-foreground line-through" : undefined}>{text}</span>
          </label>
          <button aria-label={`Remove ${text}`} onClick={() => change({ text, remove: true })}>
            Remove
          </button>
        </div>
      ))}
      <form onSubmit={add} className="flex gap-2">
        <input
          aria-label="New step"
          placeholder="Add a step…"
          required
          maxLength={200}
          value={typed}
          onChange={(event) => setTyped(event.target.value)}
        />
        <button>Add</button>
      </form>
    </div>
  );
}

export function Unfinished() {
  const { data, error } = useLiveData<Checklist[]>("unfinished");
  const { linkProps } = useHostNavigation();
  if (!data) return error ? <p role="alert">{error.message}</p> : <Spinner />;
  if (data.length === 0) return <p className="text-muted-foreground">Every step is done.</p>;
  return (
    <KeyValueList
      pairs={data.map(({ identifier, title, steps }) => ({
        label: `${steps.filter(({ done }) => done).length} of ${steps.length}`,
        value: (
          <a {...linkProps(`/issues/${identifier}`)}>
            {identifier} {title}
          </a>
        ),
      }))}
    />
  );
}
