import { MetricCard, Spinner, usePluginData } from "@paperclipai/plugin-sdk/ui";
import type { Tally } from "./worker";

export function Count() {
  const { data, error } = usePluginData<Tally>("tally");
  if (error) return <p role="alert">{error.message}</p>;
  return data ? <MetricCard label={data.label} value={data.count} /> : <Spinner />;
}
