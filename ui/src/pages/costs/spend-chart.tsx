import { scaleLinear } from "@visx/scale";
import clsx from "clsx";
import { useState } from "react";
import { formatDay, formatMicros } from "@/lib/format";

export interface DaySpend {
  day: string;
  micros: number;
}

const MOST_DAY_LABELS = 5;
const MICROS_PER_CENT = 10_000;

/** Spend by day, as bars. Pointing at a bar, or tapping it, shows its amount. */
export function SpendChart({ days }: { days: DaySpend[] }) {
  const [pointed, setPointed] = useState<string>();
  const highest = days.reduce((most, day) => (day.micros > most.micros ? day : most), { day: "", micros: 0 });
  const percent = scaleLinear({ domain: [0, Math.max(highest.micros, 4 * MICROS_PER_CENT)], range: [0, 100] }).nice(4);
  const labelEvery = Math.ceil(days.length / MOST_DAY_LABELS);
  const shown = days.find(({ day }) => day === pointed);
  const summary = highest.day
    ? `The most was ${formatMicros(highest.micros)}, on ${formatDay(highest.day)}.`
    : "Nothing was spent.";
  return (
    <figure className="card p-4">
      <figcaption className="mb-5 flex flex-wrap justify-between gap-x-3">
        <span className="font-semibold">Spend by day</span>
        <span className="text-muted tabular-nums">
          {shown ? `${formatDay(shown.day)}: ${formatMicros(shown.micros)}` : summary}
        </span>
      </figcaption>
      <div aria-hidden className="relative mb-6 ml-13 h-40 text-xs text-muted tabular-nums">
        {percent.ticks(4).map((tick) => (
          <div key={tick} className="absolute inset-x-0 border-t" style={{ bottom: `${percent(tick)}%` }}>
            <span className="absolute -top-2 right-full mr-2">{formatMicros(tick).replace(".00", "")}</span>
          </div>
        ))}
        <div
          className="relative flex h-full"
          onPointerLeave={({ pointerType }) => pointerType === "mouse" && setPointed(undefined)}
        >
          {days.map(({ day, micros }, at) => (
            <div
              key={day}
              onPointerEnter={() => setPointed(day)}
              className={clsx(
                "relative flex min-w-0 flex-1 items-end justify-center",
                day === pointed && "bg-accent/10",
              )}
            >
              <div
                className={clsx("w-3/4 max-w-10 rounded-t-sm bg-accent", micros > 0 && "min-h-0.5")}
                style={{ height: `${percent(micros)}%` }}
              />
              {(days.length - 1 - at) % labelEvery === 0 && (
                <span className="absolute top-full mt-1.5 whitespace-nowrap">{formatDay(day).split(",")[0]}</span>
              )}
            </div>
          ))}
        </div>
      </div>
    </figure>
  );
}
