import clsx from "clsx";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useId } from "react";

export function Section({ title, actions, children }: { title: string; actions?: ReactNode; children: ReactNode }) {
  const id = useId();
  return (
    <section aria-labelledby={id} className="flex min-w-0 flex-col gap-2">
      <div className="flex min-h-7 flex-wrap items-center gap-2">
        <h2 id={id} className="mr-auto font-semibold">
          {title}
        </h2>
        {actions}
      </div>
      {children}
    </section>
  );
}

/** A framed list, with a line between its children. */
export function Rows({ children }: { children: ReactNode }) {
  return <div className="card divide-y overflow-hidden">{children}</div>;
}

export function Facts({ children }: { children: ReactNode }) {
  return <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-5 gap-y-1.5">{children}</dl>;
}

export function Fact({ name, children }: { name: string; children: ReactNode }) {
  return (
    <>
      <dt className="max-w-36 min-w-16 wrap-anywhere text-muted">{name}</dt>
      <dd className="wrap-anywhere">{children}</dd>
    </>
  );
}

export function Stats({ children }: { children: ReactNode }) {
  return <dl className="card grid grid-cols-2 gap-4 px-4 py-3 sm:grid-cols-4">{children}</dl>;
}

export function Stat({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div className="min-w-0">
      <dt className="text-xs text-muted">{name}</dt>
      <dd className="truncate text-lg font-semibold tabular-nums">{children}</dd>
    </div>
  );
}

export function Disclosure({ summary, children }: { summary: string; children: ReactNode }) {
  return (
    <details className="[&[open]>summary>svg]:rotate-90">
      <summary className="flex min-h-7 w-fit list-none items-center gap-1 rounded font-medium text-soft">
        <ChevronRight className="transition" />
        {summary}
      </summary>
      <div className="mt-2 flex flex-col gap-3.5">{children}</div>
    </details>
  );
}

interface TabsProps<T> {
  label: string;
  tabs: readonly { value: T; label: string }[];
  value: T;
  onChange: (value: T) => void;
}

/** Buttons that choose one view of a page. */
export function Tabs<T extends string>({ label, tabs, value, onChange }: TabsProps<T>) {
  return (
    <div role="group" aria-label={label} className="flex max-w-full flex-wrap gap-0.5 md:gap-1">
      {tabs.map((tab) => (
        <button
          key={tab.value}
          type="button"
          aria-pressed={tab.value === value}
          onClick={() => onChange(tab.value)}
          className={clsx(
            "h-8 rounded-md px-2 font-medium whitespace-nowrap -outline-offset-2 md:h-7 md:px-2.5",
            tab.value === value ? "bg-chosen" : "text-muted hover:bg-hover hover:text-ink",
          )}
        >
          {tab.label}
        </button>
      ))}
    </div>
  );
}
