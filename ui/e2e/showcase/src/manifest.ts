import type { PaperclipPluginManifestV1, PluginUiSlotDeclaration as Slot } from "@paperclipai/plugin-sdk";

const slot = (type: Slot["type"], id: string, exportName: string, more?: Partial<Slot>): Slot => ({
  type,
  id,
  displayName: id,
  exportName,
  ...more,
});

export default {
  id: "showcase",
  apiVersion: 1,
  version: "1.0.0",
  displayName: "Showcase",
  description: "Every slot, hook and component.",
  author: "Holdco",
  categories: ["ui"],
  capabilities: [
    "agents.read",
    "issues.read",
    "secrets.read-ref",
    "instance.settings.register",
    "ui.action.register",
    "ui.commentAnnotation.register",
    "ui.dashboardWidget.register",
    "ui.detailTab.register",
    "ui.page.register",
    "ui.sidebar.register",
  ],
  entrypoints: { worker: "dist/worker.js", ui: "dist/ui" },
  instanceConfigSchema: {
    type: "object",
    properties: {
      apiKey: { type: "string", format: "secret-ref" },
      ratio: { type: "number" },
      level: { enum: [1, 2] },
      retry: { type: "object", properties: { enabled: { type: "boolean" } } },
      rules: { type: "array", items: { type: "object" } },
    },
  },
  ui: {
    slots: [
      slot("page", "gallery", "Gallery", { routePath: "gallery" }),
      slot("sidebar", "link", "GalleryLink"),
      slot("dashboardWidget", "widget", "Probe"),
      slot("dashboardWidget", "fragile", "Fragile"),
      slot("dashboardWidget", "missing", "NotExported"),
      slot("detailTab", "tab", "Probe", { entityTypes: ["issue", "agent", "project", "goal"] }),
      slot("toolbarButton", "button", "Opener", { entityTypes: ["issue"] }),
      slot("contextMenuItem", "item", "Notifier", { entityTypes: ["issue"] }),
      slot("commentContextMenuItem", "comment-item", "Notifier", { entityTypes: ["comment"] }),
      slot("commentAnnotation", "note", "Where", { entityTypes: ["comment"] }),
      slot("settingsPage", "settings", "Config"),
    ],
  },
} satisfies PaperclipPluginManifestV1;
