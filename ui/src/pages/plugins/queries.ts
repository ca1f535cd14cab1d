import { api, inCompany, withIds } from "@/api/client";
import { read } from "@/api/queries";
import { COMPANY_PLUGIN } from "@/api/routes";

/** A worker's life and the server's own log are not in the company's events, so they are asked for again. */
export const POLLED = { refetchInterval: 3000 };

export const pluginsQuery = () => read(["plugins"], () => api.GET("/api/plugins"), ["plugin"]);

export const companyPluginsQuery = (company: string) =>
  read(["company-plugins", company], () => api.GET("/api/companies/{companyId}/plugins", inCompany(company)), [
    "plugin",
  ]);

export const configQuery = (companyId: string, pluginId: string) =>
  read(
    ["plugin-config", companyId, pluginId],
    () => api.GET(`${COMPANY_PLUGIN}/config`, withIds({ companyId, pluginId })),
    ["plugin"],
  );
