import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Loaded } from "./states";
import { VirtualList } from "./virtual-list";

interface Props<T> {
  label: string;
  query: UseInfiniteQueryResult<T[]>;
  rowHeight: number;
  empty: ReactNode;
  className?: string;
  children: (row: T, index: number) => ReactNode;
}

/** Draws a line under each row of a list that fills the page. */
export const RULED = "[&_li]:border-b md:[&_.row]:px-4";

export const idOf = ({ id }: { id: string }) => id;

/** A list from `readPages`, which reads its next page when the reader nears the end. */
export function PagedList<T extends { id: string }>({ query, empty, ...list }: Props<T>) {
  const canReadOn = query.hasNextPage && !query.isFetching && !query.isError;
  return (
    <Loaded query={query}>
      {(rows) =>
        rows.length === 0 ? (
          empty
        ) : (
          <VirtualList
            {...list}
            rows={rows}
            keyOf={idOf}
            onNearEnd={canReadOn ? () => void query.fetchNextPage() : undefined}
          />
        )
      }
    </Loaded>
  );
}
