import type { DataTableProps } from "@paperclipai/plugin-sdk/ui";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { Button } from "@/components/button";
import { formatValue } from "@/lib/format";

const DEFAULT_PAGE_SIZE = 25;

const textOf = (value: unknown) => (value == null ? "" : formatValue(value));

function compare(a: unknown, b: unknown) {
  if (typeof a === "number" && typeof b === "number") return a - b;
  return textOf(a).localeCompare(textOf(b), undefined, { numeric: true });
}

/** It sorts and pages the rows itself, unless the plugin takes that on with `onSort` or `onPageChange`. */
export function DataTable({ columns, rows, loading, emptyMessage, onSort, onPageChange, ...paging }: DataTableProps) {
  const [order, setOrder] = useState<{ key: string; sign: number }>();
  const [ownPage, setOwnPage] = useState(paging.page ?? 0);
  const pageSize = paging.pageSize || (onPageChange ? DEFAULT_PAGE_SIZE : rows.length || 1);
  const pages = Math.max(1, Math.ceil(((onPageChange && paging.totalCount) ?? rows.length) / pageSize));
  const page = Math.min(onPageChange ? (paging.page ?? 0) : ownPage, pages - 1);
  const turnTo = onPageChange ?? setOwnPage;
  const sorted = order && !onSort ? rows.toSorted((a, b) => order.sign * compare(a[order.key], b[order.key])) : rows;
  const shown = rows.length > pageSize ? sorted.slice(page * pageSize, (page + 1) * pageSize) : sorted;

  function sortBy(key: string) {
    const sign = order?.key === key ? -order.sign : 1;
    setOrder({ key, sign });
    onSort?.(key, sign > 0 ? "asc" : "desc");
  }

  if (rows.length === 0) return <p className="text-muted">{loading ? "Loading…" : (emptyMessage ?? "No rows.")}</p>;
  return (
    <div aria-busy={loading} className="overflow-x-auto">
      <table className="data-table">
        <thead>
          <tr>
            {columns.map(({ key, header, sortable, width }, at) => {
              const sort = order?.key === key ? (order.sign > 0 ? "ascending" : "descending") : undefined;
              return (
                <th key={at} style={{ width }} aria-sort={sort}>
                  {sortable ? (
                    <button type="button" className="whitespace-nowrap hover:text-ink" onClick={() => sortBy(key)}>
                      {header} <span aria-hidden>{sort && { ascending: "↑", descending: "↓" }[sort]}</span>
                    </button>
                  ) : (
                    header
                  )}
                </th>
              );
            })}
          </tr>
        </thead>
        <tbody>
          {shown.map((row, at) => (
            <tr key={textOf(row.id ?? at)}>
              {columns.map(({ key, render = textOf }, at) => (
                <td key={at}>{render(row[key], row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {pages > 1 && (
        <div className="flex items-center justify-end gap-1 text-muted">
          <Button icon={ChevronLeft} label="Previous page" disabled={page === 0} onClick={() => turnTo(page - 1)} />
          {page + 1} of {pages}
          <Button
            icon={ChevronRight}
            label="Next page"
            disabled={page === pages - 1}
            onClick={() => turnTo(page + 1)}
          />
        </div>
      )}
    </div>
  );
}
