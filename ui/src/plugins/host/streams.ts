import type { StreamNews } from "../protocol";

const RETRY_MS = 2000;

interface Listener {
  companyId: string;
  pluginId: string;
  hear: (news: StreamNews) => void;
}

const listeners = new Set<Listener>();
let open: { companyId: string; source: EventSource } | undefined;

/** Passes on what one plugin streams, until `signal` ends it. All frames share one connection. */
export function listen(listener: Listener, signal: AbortSignal) {
  listeners.add(listener);
  signal.addEventListener("abort", () => {
    listeners.delete(listener);
    keepConnection();
  });
  keepConnection();
  if (open?.source.readyState === EventSource.OPEN) listener.hear({ type: "connected" });
}

function keepConnection() {
  // A tab that nobody looks at gives its connection up.
  const companyId = document.hidden ? undefined : [...listeners].at(-1)?.companyId;
  if (open?.companyId === companyId) return;
  disconnect();
  if (!companyId) return;
  const source = new EventSource(`/api/companies/${companyId}/plugin-streams`);
  open = { companyId, source };
  source.onopen = () => announce({ type: "connected" });
  source.onmessage = ({ data }: MessageEvent<string>) => {
    const { pluginId, ...news } = JSON.parse(data) as StreamNews & { pluginId: string };
    announce(news, pluginId);
  };
  source.onerror = () => {
    disconnect();
    setTimeout(keepConnection, RETRY_MS);
  };
}

function disconnect() {
  announce({ type: "lost" });
  open?.source.close();
  open = undefined;
}

function announce(news: StreamNews, onlyTo?: string) {
  for (const { companyId, pluginId, hear } of listeners) {
    if (companyId === open?.companyId && pluginId === (onlyTo ?? pluginId)) hear(news);
  }
}

document.addEventListener("visibilitychange", keepConnection);
