import { api, withIds } from "@/api/client";
import { COMPANY_PLUGIN } from "@/api/routes";
import { Badge } from "@/components/badge";
import { Switch } from "@/components/switch";
import { useCompany } from "@/shell/company";
import type { Listed } from "./use-plugins";

export function StatusBadge({ plugin: { status } }: { plugin: Listed }) {
  if (status === "installed") return <Badge tone="accent">Awaits consent</Badge>;
  if (status === "upgrade_pending") return <Badge tone="accent">Upgrade awaits consent</Badge>;
  return status === "disabled" && <Badge tone="warn">Off on this server</Badge>;
}

export function EnabledSwitch({ plugin: { id, displayName, inCompany } }: { plugin: Listed }) {
  const company = useCompany();
  const ids = withIds({ companyId: company.id, pluginId: id });
  if (!inCompany) return null;
  return (
    <Switch
      needs={inCompany.enabled ? "board" : "owner"}
      label={`Enable ${displayName} in ${company.name}`}
      isOn={inCompany.enabled}
      action={(on) =>
        on ? api.POST(`${COMPANY_PLUGIN}/enable`, { ...ids, body: {} }) : api.POST(`${COMPANY_PLUGIN}/disable`, ids)
      }
    />
  );
}
