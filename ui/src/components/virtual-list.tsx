import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { memo, type ReactNode, useCallback, useEffect, useEffectEvent, useRef } from "react";

interface Props<T> {
  label: string;
  rows: T[];
  keyOf: (row: T) => string | number;
  /** A guess in pixels. Rows are measured as they appear. */
  rowHeight: number;
  /** Starts at the end and stays there as rows arrive, until the reader scrolls up. */
  followsEnd?: boolean;
  onNearEnd?: () => void;
  className?: string;
  children: (row: T, index: number) => ReactNode;
}

const NEAR_END_ROWS = 50;
const AT_END_PX = 40;

function Row<T>({ render, row, index }: { render: Props<T>["children"]; row: T; index: number }) {
  return render(row, index);
}

/** Scrolling then renders only the rows that come into view. */
const StableRow = memo(Row) as typeof Row;

/** A list of any length, of which only the rows in view are in the document. */
export function VirtualList<T>({ label, rows, keyOf, rowHeight, followsEnd, ...props }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  const lastScrollTop = useRef(0);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    getItemKey: useCallback((index: number) => keyOf(rows[index] as T), [rows, keyOf]),
    overscan: 8,
    useFlushSync: false,
  });
  const items = virtualizer.getVirtualItems();
  const height = virtualizer.getTotalSize();

  const wantsMore = !!props.onNearEnd && (items.at(-1)?.index ?? 0) >= rows.length - NEAR_END_ROWS;
  const onNearEnd = useEffectEvent(() => props.onNearEnd?.());
  useEffect(() => {
    if (wantsMore) onNearEnd();
  }, [wantsMore, rows]);

  useEffect(() => {
    if (followsEnd && atEnd.current) scroller.current?.scrollTo({ top: height });
  }, [followsEnd, height]);

  function notePosition({ scrollTop, scrollHeight, clientHeight }: HTMLElement) {
    if (scrollHeight - scrollTop - clientHeight < AT_END_PX) atEnd.current = true;
    else if (scrollTop < lastScrollTop.current) atEnd.current = false;
    lastScrollTop.current = scrollTop;
  }

  return (
    <div
      ref={scroller}
      role="region"
      aria-label={label}
      tabIndex={0}
      onScroll={(event) => followsEnd && notePosition(event.currentTarget)}
      className={clsx("min-h-0 flex-1 overflow-y-auto [overflow-anchor:none]", props.className)}
    >
      <ul className="relative" style={{ height }}>
        {items.map(({ key, index, start }) => (
          <li
            key={key}
            ref={virtualizer.measureElement}
            data-index={index}
            aria-posinset={index + 1}
            aria-setsize={rows.length}
            className="absolute inset-x-0 top-0"
            style={{ transform: `translateY(${start}px)` }}
          >
            <StableRow render={props.children} row={rows[index] as T} index={index} />
          </li>
        ))}
      </ul>
    </div>
  );
}
