import { useNavigate } from "@tanstack/react-router";
import { toast } from "sonner";
import { queryClient } from "@/api/cache";
import { api, reply, withIds } from "@/api/client";
import { PLUGIN } from "@/api/routes";
import type { Plugin, PluginRequest } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { FormDialog } from "@/components/dialog";
import { TextField } from "@/components/fields";
import { Rows, Section } from "@/components/layout";
import { Notice } from "@/components/notice";
import { useDraft } from "@/lib/use-draft";
import { pluginsQuery } from "./queries";

/** Installs a plugin, or upgrades the one that it is given. */
export function InstallDialog({ plugin, onClose }: { plugin?: Plugin; onClose: () => void }) {
  const navigate = useNavigate({ from: "/$company" });
  const draft = useDraft({ source: plugin?.packageName ?? "", version: "" });
  const packageName = draft.values.source.trim();
  const isLocalPath = packageName.startsWith("/");
  const body = { packageName, isLocalPath, version: (!isLocalPath && draft.values.version.trim()) || undefined };

  async function install() {
    const { pluginKey } = await reply(api.POST("/api/plugins/install", { body }));
    await queryClient.refetchQueries(pluginsQuery());
    await navigate({ to: "/$company/plugins/$plugin/manage", params: { plugin: pluginKey } });
  }

  async function upgrade(pluginId: string) {
    const { request, version } = await reply(api.POST(`${PLUGIN}/upgrade`, { ...withIds({ pluginId }), body }));
    if (!request) toast.success(`Now at version ${version}`);
  }

  return (
    <FormDialog
      title={plugin ? `Upgrade ${plugin.displayName}` : "Install a plugin"}
      submit={plugin ? "Upgrade" : "Install"}
      action={() => (plugin ? upgrade(plugin.id) : install())}
      onClose={onClose}
    >
      <TextField
        label="Package or folder"
        hint="The name of an npm package, or the full path of a folder or a .tgz file on the server."
        required
        autoCapitalize="off"
        spellCheck={false}
        {...draft.text("source")}
      />
      {!isLocalPath && <TextField label="Version" placeholder="latest" {...draft.text("version")} />}
      <p className="text-soft">You are asked before it gets any {plugin && "further "}capability.</p>
    </FormDialog>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  return warnings.length > 0 && <Notice tone="warn">{warnings.join("\n")}</Notice>;
}

/** What a new plugin, or a new version of one, asks to be allowed. */
export function Consent({ plugin, request }: { plugin: Plugin; request: PluginRequest }) {
  const ids = withIds({ pluginId: plugin.id });
  const isUpgrade = plugin.status !== "installed";
  const asked = request.capabilities.toSorted((a, b) => Number(b.isNew) - Number(a.isNew));
  return (
    <Section title={isUpgrade ? `Version ${request.version} asks for more` : "It asks for these capabilities"}>
      <Rows>
        {asked.map(({ name, description, isNew, isSupported }) => (
          <div key={name} className="row flex-wrap gap-y-0">
            <span className="flex-1 basis-48">{description}</span>
            {isUpgrade && isNew && <Badge tone="warn">New</Badge>}
            {!isSupported && <Badge>Not supported</Badge>}
            <code className="text-xs wrap-anywhere text-muted">{name}</code>
          </div>
        ))}
      </Rows>
      <Warnings warnings={request.warnings} />
      <div className="flex flex-wrap items-center justify-end gap-2">
        <p className="flex-1 basis-56 text-soft">
          {isUpgrade
            ? `Version ${plugin.version} stays until you accept.`
            : "It gets them only in the companies that enable it."}
        </p>
        {isUpgrade && (
          <ActionButton needs="instance" action={() => api.DELETE(`${PLUGIN}/upgrade`, ids)}>
            Decline
          </ActionButton>
        )}
        <ActionButton
          needs="instance"
          look="primary"
          action={() => api.POST(`${PLUGIN}/accept`, { ...ids, body: { digest: request.digest } })}
        >
          Accept
        </ActionButton>
      </div>
    </Section>
  );
}
