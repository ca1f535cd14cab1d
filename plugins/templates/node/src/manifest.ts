import type { PaperclipPluginManifestV1 } from "@paperclipai/plugin-sdk";

export default {
  id: "__PLUGIN_ID__",
  apiVersion: 1,
  version: "0.1.0",
  displayName: "__PLUGIN_NAME__",
  description: "Counts new issues, and shows the count on Home.",
  author: "Unknown",
  categories: ["automation", "ui"],
  capabilities: ["events.subscribe", "plugin.state.read", "plugin.state.write", "ui.dashboardWidget.register"],
  entrypoints: { worker: "dist/worker.js", ui: "dist/ui" },
  instanceConfigSchema: {
    type: "object",
    properties: { label: { type: "string", title: "Label", default: "New issues" } },
  },
  ui: { slots: [{ type: "dashboardWidget", id: "count", displayName: "__PLUGIN_NAME__", exportName: "Count" }] },
} satisfies PaperclipPluginManifestV1;
