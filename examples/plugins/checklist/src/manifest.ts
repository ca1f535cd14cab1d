import type { PaperclipPluginManifestV1 } from "@paperclipai/plugin-sdk";

export const tool = {
  name: "update",
  displayName: "Update a checklist",
  description: "Reads an issue's checklist. With `text`, it first adds that step, or sets whether it is done.",
  parametersSchema: {
    type: "object",
    properties: { issueId: { type: "string" }, text: { type: "string" }, done: { type: "boolean" } },
    required: ["issueId"],
  },
};

export default {
  id: "checklist",
  apiVersion: 1,
  version: "1.0.0",
  displayName: "Checklist",
  description: "A list of steps on each issue, which people and agents tick off together.",
  author: "Holdco",
  categories: ["ui"],
  capabilities: ["issues.read", "agent.tools.register", "ui.detailTab.register", "ui.dashboardWidget.register"],
  entrypoints: { worker: "dist/worker.js", ui: "dist/ui" },
  tools: [tool],
  ui: {
    slots: [
      { type: "detailTab", id: "steps", displayName: "Checklist", exportName: "Steps", entityTypes: ["issue"] },
      { type: "dashboardWidget", id: "unfinished", displayName: "Unfinished checklists", exportName: "Unfinished" },
    ],
  },
} satisfies PaperclipPluginManifestV1;
