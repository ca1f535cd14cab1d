import { getRouteApi } from "@tanstack/react-router";
import { api, withIds } from "@/api/client";
import { PLUGIN } from "@/api/routes";
import type { Plugin } from "@/api/types";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { DialogButton } from "@/components/dialog";
import { choicesOf } from "@/components/fields";
import { Fact, Facts, Tabs } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Only } from "@/components/rights";
import { Loaded, NotFound } from "@/components/states";
import { useSearchParams } from "@/lib/use-search-params";
import { SlotSections } from "@/plugins/slots";
import { useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { Consent, InstallDialog, Warnings } from "./installing";
import { Health, Jobs, Logs } from "./running";
import { Settings } from "./settings";
import { EnabledSwitch, StatusBadge } from "./status";
import { type Listed, usePlugins } from "./use-plugins";

const route = getRouteApi("/$company/plugins/$plugin/manage");

const TABS = choicesOf(["overview", "health", "logs", "jobs"]);

export default function PluginPage() {
  const key = route.useParams().plugin;
  const query = usePlugins();
  const plugin = query.data?.find(({ pluginKey }) => pluginKey === key);
  const { value, onChange } = useSearchParams(route.useSearch())("tab");
  const hasTabs = plugin?.onServer && plugin.status !== "installed";
  const tab = (hasTabs && TABS.find((tab) => tab.value === value)?.value) || "overview";
  return (
    <Page
      under="Plugins"
      title={plugin?.displayName ?? "Plugin"}
      width="narrow"
      toolbar={hasTabs && <Tabs label="Sections" tabs={TABS} value={tab} onChange={onChange} />}
      actions={
        plugin && (
          <>
            <StatusBadge plugin={plugin} />
            {plugin.inCompany && <span className="text-muted">Enabled here</span>}
            <EnabledSwitch plugin={plugin} />
            {plugin.onServer && <ServerActions plugin={plugin.onServer} />}
          </>
        )
      }
    >
      <Loaded query={query}>
        {() => {
          if (!plugin) return <NotFound />;
          if (tab === "health") return <Health pluginId={plugin.id} />;
          if (tab === "logs") return <Logs pluginId={plugin.id} />;
          return tab === "jobs" ? <Jobs pluginId={plugin.id} /> : <Overview plugin={plugin} />;
        }}
      </Loaded>
    </Page>
  );
}

function ServerActions({ plugin }: { plugin: Plugin }) {
  const navigate = route.useNavigate();
  const ids = withIds({ pluginId: plugin.id });
  const isOff = plugin.status === "disabled";
  return (
    <>
      {plugin.status !== "installed" && (
        <>
          <ActionButton needs="instance" action={() => api.POST(`${PLUGIN}/${isOff ? "enable" : "disable"}`, ids)}>
            {isOff ? "Turn back on" : "Turn off everywhere"}
          </ActionButton>
          <DialogButton needs="instance" dialog={(close) => <InstallDialog plugin={plugin} onClose={close} />}>
            Upgrade
          </DialogButton>
        </>
      )}
      <DeleteButton
        needs="instance"
        verb="Uninstall"
        name={plugin.displayName}
        consequence="Its settings, state and logs are erased, in every company. The issues and comments that it made stay."
        action={() => api.DELETE(PLUGIN, ids).then(() => navigate({ to: "/$company/plugins" }))}
      />
    </>
  );
}

function Overview({ plugin }: { plugin: Listed }) {
  const { id, pluginKey, version, description, capabilities, onServer, inCompany } = plugin;
  const company = useCompany();
  return (
    <>
      <p className="text-base wrap-anywhere">{description}</p>
      {onServer?.request && <Consent plugin={onServer} request={onServer.request} />}
      {inCompany && !inCompany.enabled && (
        <Notice>{`It is not enabled in ${company.name}, so it does nothing here.`}</Notice>
      )}
      {onServer && !onServer.request && <Warnings warnings={onServer.warnings} />}
      <Facts>
        <Fact name="Key">{pluginKey}</Fact>
        <Fact name="Version">{version}</Fact>
        {onServer && <Fact name="Source">{onServer.packageName}</Fact>}
        {capabilities.length > 0 && <Fact name="Capabilities">{capabilities.join(", ")}</Fact>}
        {inCompany?.webhooks.map(({ endpointKey, displayName, url }) => (
          <Fact key={endpointKey} name={displayName}>
            <code className="text-xs select-all">{url}</code>
          </Fact>
        ))}
      </Facts>
      <Only needs="board">
        {inCompany?.configSchema && <Settings pluginId={id} schema={inCompany.configSchema} />}
        <SlotSections types={["settingsPage", "companySettingsPage"]} plugin={id} />
      </Only>
    </>
  );
}
