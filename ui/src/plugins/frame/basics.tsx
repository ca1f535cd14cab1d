import type * as Sdk from "@paperclipai/plugin-sdk/ui";
import clsx from "clsx";
import { LoaderCircle } from "lucide-react";
import { Component, type ErrorInfo, useEffect, useRef, useState } from "react";
import { Badge, type Tone, TONE_TEXT } from "@/components/badge";
import { Button } from "@/components/button";
import { Fact, Facts } from "@/components/layout";
import { Notice } from "@/components/notice";
import { pointsOf } from "./chart";
import { ask } from "./dashboard";

const TRENDS = { up: "↑", down: "↓", flat: "→" };

export function MetricCard({ label, value, unit, trend, sparkline = [] }: Sdk.MetricCardProps) {
  return (
    <div className="flex items-end gap-3">
      <dl className="min-w-0 flex-1">
        <dt className="text-xs text-muted">{label}</dt>
        <dd className="flex flex-wrap items-baseline gap-x-1.5 text-muted">
          <span className="text-xl font-semibold text-ink tabular-nums">{value}</span>
          {unit}
          {trend && (
            <span title={`Trend: ${trend.direction}`}>
              {TRENDS[trend.direction]} {trend.percentage !== undefined && `${trend.percentage}%`}
            </span>
          )}
        </dd>
      </dl>
      {sparkline.length > 1 && (
        <svg aria-hidden viewBox="0 -2 80 28" className="h-7 w-20 fill-none stroke-accent stroke-[1.5]">
          <polyline points={pointsOf(sparkline, 80, 24)} />
        </svg>
      )}
    </div>
  );
}

const TONES: Record<Sdk.StatusBadgeVariant, Tone> = {
  ok: "good",
  warning: "warn",
  error: "bad",
  info: "accent",
  pending: "neutral",
};

export function StatusBadge({ label, status }: Sdk.StatusBadgeProps) {
  return <Badge tone={TONES[status]}>{label}</Badge>;
}

export function KeyValueList({ pairs }: Sdk.KeyValueListProps) {
  return (
    <Facts>
      {pairs.map(({ label, value }, at) => (
        <Fact key={at} name={label}>
          {value}
        </Fact>
      ))}
    </Facts>
  );
}

const SPINNER_SIZES = { sm: "size-3!", md: "size-4!", lg: "size-6!" };

export function Spinner({ size = "md", label = "Loading" }: Sdk.SpinnerProps) {
  return (
    <LoaderCircle role="status" aria-label={label} className={clsx("animate-spin text-muted", SPINNER_SIZES[size])} />
  );
}

export function JsonTree({ data, defaultExpandDepth = 2 }: Sdk.JsonTreeProps) {
  return (
    <div className="code-block">
      <JsonNode name="" value={data} openLevels={defaultExpandDepth} />
    </div>
  );
}

function JsonNode({ name, value, openLevels }: { name: string; value: unknown; openLevels: number }) {
  const [isOpen, setOpen] = useState(openLevels > 0);
  if (typeof value !== "object" || value === null) return <p>{name + JSON.stringify(value)}</p>;
  const entries: [string, unknown][] = Object.entries(value);
  return (
    <details
      open={isOpen}
      onToggle={(event) => event.target === event.currentTarget && setOpen(event.newState === "open")}
    >
      <summary>{name + (Array.isArray(value) ? `[${entries.length}]` : `{${entries.length}}`)}</summary>
      <div className="pl-4">
        {isOpen &&
          entries.map(([key, inner]) => (
            <JsonNode key={key} name={`${key}: `} value={inner} openLevels={openLevels - 1} />
          ))}
      </div>
    </details>
  );
}

const LEVELS = { debug: TONE_TEXT.neutral, info: TONE_TEXT.accent, warn: TONE_TEXT.warn, error: TONE_TEXT.bad };

export function LogView({ entries, maxHeight = "24rem", autoScroll = true, loading }: Sdk.LogViewProps) {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (autoScroll) box.current?.scrollTo(0, box.current.scrollHeight);
  }, [autoScroll, entries.length]);
  return (
    <div ref={box} role="log" tabIndex={0} style={{ maxHeight }} className="code-block overflow-y-auto">
      {entries.map(({ timestamp, level, message, meta }, at) => (
        <p key={at}>
          <span className="text-muted">{new Date(timestamp).toLocaleTimeString()}</span>{" "}
          <span className={LEVELS[level]}>{level}</span> {message} {meta && JSON.stringify(meta)}
        </p>
      ))}
      {loading && <Spinner />}
    </div>
  );
}

const LOOKS = { default: "plain", primary: "primary", destructive: "danger" } as const;

export function ActionBar({ actions, onSuccess, onError }: Sdk.ActionBarProps) {
  const [asking, setAsking] = useState<Sdk.ActionBarItem>();
  const [running, setRunning] = useState<string>();
  const [failure, setFailure] = useState<Error>();

  function perform({ label, actionKey: key, params }: Sdk.ActionBarItem) {
    setAsking(undefined);
    setFailure(undefined);
    setRunning(label);
    void ask("action", { key, params })
      .then(
        (result) => onSuccess?.(key, result),
        (error: Error) => (onError ? onError(key, error) : setFailure(error)),
      )
      .finally(() => setRunning(undefined));
  }

  return (
    <div className="flex flex-wrap items-center gap-1.5">
      {asking && <p>{asking.confirmMessage ?? "Are you sure?"}</p>}
      {(asking ? [asking] : actions).map((action) => (
        <Button
          key={action.label}
          look={LOOKS[action.variant ?? "default"]}
          busy={running === action.label}
          onClick={() => (action.confirm && !asking ? setAsking(action) : perform(action))}
        >
          {action.label}
        </Button>
      ))}
      {asking && <Button onClick={() => setAsking(undefined)}>Cancel</Button>}
      {failure && <Notice tone="bad">{failure.message}</Notice>}
    </div>
  );
}

export class ErrorBoundary extends Component<Sdk.ErrorBoundaryProps, { hasFailed: boolean }> {
  state = { hasFailed: false };

  static getDerivedStateFromError = () => ({ hasFailed: true });

  componentDidCatch(error: Error, info: ErrorInfo) {
    this.props.onError?.(error, info);
  }

  render() {
    const { children, fallback = <Notice tone="bad">This could not be shown.</Notice> } = this.props;
    return this.state.hasFailed ? fallback : children;
  }
}
