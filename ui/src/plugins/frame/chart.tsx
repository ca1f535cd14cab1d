import type { TimeseriesChartProps } from "@paperclipai/plugin-sdk/ui";
import { scaleLinear } from "@visx/scale";

const WIDTH = 600;

const heightScale = (values: number[], height: number) =>
  scaleLinear({ domain: [Math.min(0, ...values), Math.max(0, ...values) || 1], range: [height, 0] });

/** The points of a line through evenly spaced values. */
export function pointsOf(values: number[], width: number, height: number) {
  const y = heightScale(values, height);
  return values.map((value, at) => `${(at * width) / (values.length - 1)},${y(value)}`).join(" ");
}

export function TimeseriesChart({ data, title, yLabel, type = "line", height = 200, loading }: TimeseriesChartProps) {
  const points = data.map((point) => ({ ...point, time: Date.parse(point.timestamp) })).sort((a, b) => a.time - b.time);
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return <p className="text-muted">{loading ? "Loading…" : "No data."}</p>;
  const values = points.map(({ value }) => value);
  const step = WIDTH / points.length;
  const x = scaleLinear({ domain: [first.time, last.time], range: [step / 2, WIDTH - step / 2] });
  const y = heightScale(values, height);
  return (
    <figure className="flex flex-col gap-1 text-xs text-muted">
      <figcaption className="flex justify-between">
        <span className="text-sm font-medium text-ink">{title}</span>
        <span>
          Up to {Math.max(...values).toLocaleString()} {yLabel}
        </span>
      </figcaption>
      <svg
        role="img"
        aria-label={title ?? "Chart"}
        viewBox={`0 0 ${WIDTH} ${height}`}
        preserveAspectRatio="none"
        height={height}
        className="w-full border-b"
      >
        {points.map(({ time, value, label }, at) => (
          <rect
            key={at}
            x={x(time) - step * 0.4}
            y={Math.min(y(value), y(0))}
            width={step * 0.8}
            height={Math.abs(y(value) - y(0))}
            className={type === "bar" ? "fill-accent" : "fill-transparent hover:fill-hover"}
          >
            <title>{`${label ?? new Date(time).toLocaleString()}: ${value}`}</title>
          </rect>
        ))}
        {type === "line" && (
          <polyline
            points={points.map(({ time, value }) => `${x(time)},${y(value)}`).join(" ")}
            vectorEffect="non-scaling-stroke"
            className="fill-none stroke-accent stroke-2"
          />
        )}
      </svg>
      <p className="flex justify-between">
        <span>{new Date(first.time).toLocaleDateString()}</span>
        <span>{new Date(last.time).toLocaleDateString()}</span>
      </p>
    </figure>
  );
}
