import { useQuery } from "@tanstack/react-query";
import type { CompanyPlugin, Plugin } from "@/api/types";
import { useMay } from "@/components/rights";
import type { Loadable } from "@/components/states";
import { useCompany } from "@/shell/company";
import { companyPluginsQuery, pluginsQuery } from "./queries";

export interface Listed extends Pick<
  Plugin,
  "id" | "pluginKey" | "displayName" | "description" | "version" | "status"
> {
  capabilities: string[];
  /** Only the server's owner sees this side of it. */
  onServer?: Plugin;
  /** Missing until its capabilities have been accepted. */
  inCompany?: CompanyPlugin;
}

/** The plugins that the reader may know of. */
export function usePlugins(): Loadable<Listed[]> {
  const isOwner = useMay("instance");
  const here = useQuery(companyPluginsQuery(useCompany().id));
  const all = useQuery({ ...pluginsQuery(), enabled: isOwner });
  const inCompany = (id: string) => here.data?.find(({ pluginId }) => pluginId === id);
  const listed = isOwner
    ? all.data?.map((plugin) => ({ ...plugin, onServer: plugin, inCompany: inCompany(plugin.id) }))
    : here.data?.map((plugin) => ({ ...plugin, id: plugin.pluginId, inCompany: plugin }));
  return {
    data: here.data && listed,
    error: here.error ?? all.error,
    refetch: () => Promise.all([here.refetch(), isOwner && all.refetch()]),
  };
}
