import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import { CloudAlert, type LucideIcon, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { hasStatus } from "@/api/client";
import { Button, type ButtonProps } from "./button";
import { Rows } from "./layout";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="mx-auto flex max-w-sm flex-col items-center gap-1 px-4 py-12 text-center">
      <Icon className="mb-2 size-6 text-muted" />
      <p className="font-medium">{title}</p>
      {children && <p className="wrap-anywhere text-muted">{children}</p>}
      {action && <div className="mt-3">{action}</div>}
    </div>
  );
}

/** One line in place of a short list that has no rows. */
export function None({ children }: { children: ReactNode }) {
  return <p className="px-3 py-2.5 text-muted">{children}</p>;
}

export function Loading() {
  return (
    <div role="status" aria-label="Loading" aria-busy className="flex animate-pulse flex-col gap-3 p-4">
      {["w-2/5", "w-4/5", "w-3/5"].map((width) => (
        <div key={width} className={`h-4 rounded bg-hover ${width}`} />
      ))}
    </div>
  );
}

export function Failed({ error, retry }: { error: Error; retry: () => unknown }) {
  if (hasStatus(error, 404)) return <NotFound />;
  return (
    <div role="alert">
      <Empty
        icon={CloudAlert}
        title="This could not be loaded"
        action={<Button onClick={() => void retry()}>Try again</Button>}
      >
        {error.message}
      </Empty>
    </div>
  );
}

export function NotFound() {
  return (
    <Empty
      icon={SearchX}
      title="Not found"
      action={
        <a href="/" className="link">
          Go home
        </a>
      }
    >
      It may have been deleted, or the address may be wrong.
    </Empty>
  );
}

export interface Loadable<T> {
  data: T | undefined;
  error: Error | null;
  refetch: () => unknown;
}

interface LoadedProps<T> {
  query: Loadable<T>;
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or that it is loading or has failed. Data that is on screen outlasts a failed reload. */
export function Loaded<T>({ query, children }: LoadedProps<T>) {
  if (query.data !== undefined && !hasStatus(query.error, 404)) return children(query.data);
  return query.error ? <Failed error={query.error} retry={query.refetch} /> : <Loading />;
}

interface RowsProps<T> {
  query: Loadable<T[]>;
  /** What to say when there are no rows. */
  none: string;
  children: (row: T) => ReactNode;
}

/** A short framed list from a query. */
export function LoadedRows<T>({ query, none, children }: RowsProps<T>) {
  return (
    <Rows>
      <Loaded query={query}>{(rows) => (rows.length === 0 ? <None>{none}</None> : rows.map(children))}</Loaded>
    </Rows>
  );
}

/** Reads the next page of a list, if it has one. */
export function ShowMore({ query, children, ...look }: { query: UseInfiniteQueryResult } & ButtonProps) {
  return (
    query.hasNextPage && (
      <Button {...look} busy={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
        {children ?? "Show older"}
      </Button>
    )
  );
}
