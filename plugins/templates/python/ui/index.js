// The dashboard provides both imports, so this file needs no build.
import { MetricCard, Spinner, usePluginData } from "@paperclipai/plugin-sdk/ui";
import { createElement as h } from "react";

export function Count() {
  /** @type {import("@paperclipai/plugin-sdk/ui").PluginDataResult<{ label: string, count: number }>} */
  const { data, error } = usePluginData("tally");
  if (error) return h("p", { role: "alert" }, error.message);
  return data ? h(MetricCard, { label: data.label, value: data.count }) : h(Spinner);
}
