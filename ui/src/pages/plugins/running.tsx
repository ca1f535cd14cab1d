import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Play, RotateCw } from "lucide-react";
import { useState } from "react";
import { api, withIds } from "@/api/client";
import { read, readPages } from "@/api/queries";
import { PLUGIN } from "@/api/routes";
import type { PluginHealth, PluginJob, PluginJobRun, PluginLog } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { Badge, type Tone, TONE_TEXT } from "@/components/badge";
import { choicesOf, Hint, Select } from "@/components/fields";
import { Fact, Facts, Section } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Loaded, LoadedRows, None, ShowMore } from "@/components/states";
import { Ago } from "@/components/time";
import { formatDuration, humanize, plural } from "@/lib/format";
import { isBlank } from "@/lib/json";
import { formatSlot } from "@/records/routine";
import { POLLED } from "./queries";

interface Props {
  pluginId: string;
}

const WORKERS: Record<PluginHealth["worker"], Tone> = {
  running: "good",
  starting: "accent",
  restarting: "bad",
  stopped: "neutral",
};

export function Health({ pluginId }: Props) {
  const ids = withIds({ pluginId });
  const query = useQuery({
    ...read(["plugin-health", pluginId], () => api.GET(`${PLUGIN}/health`, ids), ["plugin"]),
    ...POLLED,
  });
  const restart = (
    <ActionButton needs="instance" icon={RotateCw} action={() => api.POST(`${PLUGIN}/restart`, ids)}>
      Restart
    </ActionButton>
  );
  return (
    <Section title="Worker" actions={restart}>
      <Loaded query={query}>
        {({ worker, healthy, message, restarts, startedAt, nextStartAt, companies, metrics }) => (
          <>
            {message && <Notice tone={healthy ? "neutral" : "bad"}>{message}</Notice>}
            <Facts>
              <Fact name="State">
                <Badge tone={worker === "running" && !healthy ? "warn" : WORKERS[worker]}>{humanize(worker)}</Badge>
              </Fact>
              {startedAt && (
                <Fact name="Started">
                  <Ago time={startedAt} />
                </Fact>
              )}
              {nextStartAt && <Fact name="Next start">{new Date(nextStartAt).toLocaleTimeString()}</Fact>}
              <Fact name="Restarts">{restarts}</Fact>
              <Fact name="Enabled in">
                {companies.length === 0 && "No company, so it does not run"}
                {companies.map(({ companyId, name, eventsBehind }) => (
                  <p key={companyId}>
                    {name}{" "}
                    {eventsBehind > 0 && <span className="text-warn">{plural(eventsBehind, "event")} behind</span>}
                  </p>
                ))}
              </Fact>
              {metrics.map(({ name, value, at }) => (
                <Fact key={name} name={name}>
                  {value} <Ago time={at} />
                </Fact>
              ))}
            </Facts>
          </>
        )}
      </Loaded>
    </Section>
  );
}

const LEVELS: Record<PluginLog["level"], Tone> = { debug: "neutral", info: "accent", warn: "warn", error: "bad" };

export function Logs({ pluginId }: Props) {
  const [level, setLevel] = useState<PluginLog["level"]>();
  const query = useInfiniteQuery({
    ...readPages(
      ["plugin-logs", pluginId, level],
      (cursor) => api.GET(`${PLUGIN}/logs`, withIds({ pluginId }, { level, cursor })),
      ["plugin"],
    ),
    ...POLLED,
  });
  const filter = (
    <Select
      aria-label="Level"
      blank="Every level"
      choices={choicesOf(Object.keys(LEVELS))}
      value={level ?? ""}
      onChange={({ target }) => setLevel((target.value || undefined) as typeof level)}
      className="w-auto!"
    />
  );
  return (
    <Section title="Log, newest first" actions={filter}>
      <LoadedRows query={query} none="Nothing has been logged.">
        {({ id, level, message, meta, createdAt }) => (
          <div key={id} className="flex items-baseline gap-2.5 px-3 py-1.5 text-xs">
            <span className={`w-10 shrink-0 font-medium ${TONE_TEXT[LEVELS[level]]}`}>{level}</span>
            <p className="min-w-0 flex-1 font-mono wrap-anywhere whitespace-pre-wrap">
              {message} {!isBlank(meta) && <span className="text-muted">{JSON.stringify(meta)}</span>}
            </p>
            <Ago time={createdAt} />
          </div>
        )}
      </LoadedRows>
      <ShowMore query={query}>Show earlier lines</ShowMore>
    </Section>
  );
}

export function Jobs({ pluginId }: Props) {
  const query = useQuery({
    ...read(["plugin-jobs", pluginId], () => api.GET(`${PLUGIN}/jobs`, withIds({ pluginId })), ["plugin"]),
    ...POLLED,
  });
  return (
    <Loaded query={query}>
      {(jobs) =>
        jobs.length === 0 ? (
          <None>It has no jobs.</None>
        ) : (
          jobs.map((job) => <Job key={job.id} pluginId={pluginId} job={job} />)
        )
      }
    </Loaded>
  );
}

const RUNS_SHOWN = 5;
const OUTCOMES: Record<PluginJobRun["status"], Tone> = {
  queued: "neutral",
  running: "accent",
  succeeded: "good",
  failed: "bad",
};

function Job({ pluginId, job: { jobKey, displayName, description, schedule, nextRunAt } }: Props & { job: PluginJob }) {
  const path = { pluginId, jobKey };
  const runs = useQuery({
    ...read(["plugin-job-runs", path], () => api.GET(`${PLUGIN}/jobs/{jobKey}/runs`, withIds(path)), ["plugin"]),
    ...POLLED,
    select: (latest) => latest.slice(0, RUNS_SHOWN),
  });
  const trigger = (
    <ActionButton
      needs="instance"
      icon={Play}
      action={() => api.POST(`${PLUGIN}/jobs/{jobKey}/trigger`, withIds(path))}
    >
      Run now
    </ActionButton>
  );
  return (
    <Section title={displayName} actions={trigger}>
      <Hint>
        {[description, schedule ?? "No schedule", nextRunAt && `next on ${formatSlot(nextRunAt)}`]
          .filter(Boolean)
          .join(" · ")}
      </Hint>
      <LoadedRows query={runs} none="It has not run yet.">
        {({ id, status, trigger, error, durationMs, createdAt }) => (
          <div key={id} className="row">
            <Badge tone={OUTCOMES[status]}>{humanize(status)}</Badge>
            <span className="min-w-0 flex-1 wrap-anywhere">
              {error ?? (trigger === "manual" ? "Started by hand" : "On schedule")}
            </span>
            {durationMs != null && <span className="text-muted">{formatDuration(durationMs)}</span>}
            <Ago time={createdAt} />
          </div>
        )}
      </LoadedRows>
    </Section>
  );
}
