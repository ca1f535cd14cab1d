import { Link } from "@tanstack/react-router";
import { Download } from "lucide-react";
import { DialogButton } from "@/components/dialog";
import { Hint } from "@/components/fields";
import { LoadedRows } from "@/components/states";
import { Page } from "@/shell/page";
import { InstallDialog } from "./installing";
import { EnabledSwitch, StatusBadge } from "./status";
import { usePlugins } from "./use-plugins";

export default function PluginsPage() {
  const install = (
    <DialogButton needs="instance" look="primary" icon={Download} dialog={(close) => <InstallDialog onClose={close} />}>
      Install a plugin
    </DialogButton>
  );
  return (
    <Page title="Plugins" width="narrow" actions={install}>
      <LoadedRows query={usePlugins()} none="No plugins yet.">
        {(plugin) => (
          <div key={plugin.id} className="flex items-center pr-2 hover:bg-hover">
            <Link
              from="/$company"
              to="/$company/plugins/$plugin/manage"
              params={{ plugin: plugin.pluginKey }}
              className="row min-w-0 flex-1"
            >
              <div className="min-w-0 flex-1">
                <p className="truncate font-medium">
                  {plugin.displayName} <span className="font-normal text-muted">{plugin.version}</span>
                </p>
                <p className="line-clamp-2 text-xs wrap-anywhere text-muted">{plugin.description}</p>
              </div>
              <StatusBadge plugin={plugin} />
            </Link>
            <EnabledSwitch plugin={plugin} />
          </div>
        )}
      </LoadedRows>
      <Hint>
        The server's owner installs a plugin and accepts what it may do. An owner of the company then enables it here.
      </Hint>
    </Page>
  );
}
