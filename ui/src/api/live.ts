import { useEffect, useState } from "react";
import { refresh, refreshAfterChangeOf } from "./cache";
import type { Activity } from "./types";

export type Connection = "connecting" | "live" | "lost";

const RETRY_MS = 2000;
const CONNECT_LIMIT_MS = 3000;
/** A browser allows six connections to a host, so tabs that nobody looks at give theirs up. */
const HIDDEN_LIMIT_MS = 30_000;

/** Holds the tab's one event stream, which keeps every query fresh. */
export function useLiveEvents(companyId: string): Connection {
  const [connection, setConnection] = useState<Connection>("connecting");
  useEffect(() => follow(companyId, setConnection), [companyId]);
  return connection;
}

function follow(companyId: string, report: (connection: Connection) => void) {
  let source: EventSource | undefined;
  let missedEvents = false;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;
  let hiddenTimer: ReturnType<typeof setTimeout> | undefined;

  function connect() {
    source = new EventSource(`/api/companies/${companyId}/events`);
    retryTimer = setTimeout(lose, CONNECT_LIMIT_MS);
    source.onopen = () => {
      clearTimeout(retryTimer);
      // One reload is cheaper than a replay of all that happened during a night's sleep.
      if (missedEvents) refresh();
      missedEvents = false;
      report("live");
    };
    source.onerror = () => {
      lose();
      disconnect();
      // A stream hides why it failed. This request tells whether the session has ended.
      refresh((query) => query.queryKey[0] === "companies");
      retryTimer = setTimeout(connect, RETRY_MS);
    };
    source.addEventListener("activity", (event: MessageEvent<string>) => {
      refreshAfterChangeOf((JSON.parse(event.data) as Activity).entityType);
    });
    source.addEventListener("run.output", (event: MessageEvent<string>) => {
      const { runId } = JSON.parse(event.data) as { runId: string };
      refresh(({ queryKey }) => queryKey[0] === "transcript" && queryKey[1] === runId);
    });
  }

  function lose() {
    missedEvents = true;
    report("lost");
  }

  function disconnect() {
    clearTimeout(retryTimer);
    source?.close();
    source = undefined;
    missedEvents = true;
  }

  function onVisibilityChange() {
    clearTimeout(hiddenTimer);
    if (document.hidden) {
      hiddenTimer = setTimeout(disconnect, HIDDEN_LIMIT_MS);
    } else if (!source) {
      clearTimeout(retryTimer);
      connect();
    }
  }

  connect();
  onVisibilityChange();
  document.addEventListener("visibilitychange", onVisibilityChange);
  return () => {
    document.removeEventListener("visibilitychange", onVisibilityChange);
    clearTimeout(hiddenTimer);
    disconnect();
  };
}
