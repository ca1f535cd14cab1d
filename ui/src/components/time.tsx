import { formatAgo, formatDuration } from "@/lib/format";
import { useNow } from "@/lib/use-now";

export function Ago({ time }: { time: string }) {
  return (
    <time dateTime={time} title={new Date(time).toLocaleString()} className="shrink-0 whitespace-nowrap text-muted">
      {formatAgo(time, useNow())}
    </time>
  );
}

/** How long something took, or has taken so far. */
export function Elapsed({ from, to }: { from: string; to?: string | null }) {
  return (
    <span className="tabular-nums">
      {to ? formatDuration(Date.parse(to) - Date.parse(from)) : <Ticking from={from} />}
    </span>
  );
}

function Ticking({ from }: { from: string }) {
  return formatDuration(useNow(1000) - Date.parse(from));
}
