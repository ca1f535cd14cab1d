// The dashboard provides both imports, so this file needs no build.
import { DataTable, useHostNavigation, usePluginData } from "@paperclipai/plugin-sdk/ui";
import { createElement as h } from "react";

/** @typedef {{ identifier: string, title: string, days: number }} Row */

export function Stale() {
  /** @type {import("@paperclipai/plugin-sdk/ui").PluginDataResult<Row[]>} */
  const { data, loading, error } = usePluginData("stale");
  const { linkProps } = useHostNavigation();
  if (error) return h("p", { role: "alert" }, error.message);
  return h(DataTable, {
    rows: data ?? [],
    loading,
    pageSize: 5,
    emptyMessage: "Nothing has gone quiet.",
    columns: [
      {
        key: "title",
        header: "Issue",
        render: (title, row) => h("a", linkProps(`/issues/${row.identifier}`), `${row.identifier} ${title}`),
      },
      { key: "days", header: "Days", sortable: true },
    ],
  });
}
