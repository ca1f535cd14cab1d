// What a frame can have the dashboard ask the server. The plugin and the company are never the frame's to choose.

import { queryClient } from "@/api/cache";
import { api, ApiError, inCompany, reply, withIds } from "@/api/client";
import { directoryQuery, projectsQuery } from "@/api/queries";
import { COMPANY_PLUGIN } from "@/api/routes";
import type { PluginSlot } from "@/api/types";
import { asObject, asText, type JsonObject, omit } from "@/lib/json";
import type { Services } from "./bridge";
import { inTurn } from "./turns";

const MOST_ISSUES = 100;
const ISSUE_FILTERS = [
  "q",
  "status",
  "projectId",
  "parentId",
  "descendantOf",
  "assigneeAgentId",
  "assigneeUserId",
  "participantAgentId",
  "labelId",
  "originKind",
  "originId",
  "includeRoutineExecutions",
];

export function recordServices(
  { pluginId, pluginName, capabilities }: PluginSlot,
  companyId: string,
  signal: AbortSignal,
) {
  function require(capability: string) {
    if (!capabilities.includes(capability))
      throw new ApiError(`${pluginName} lacks the capability ${capability}.`, 403);
  }

  function toWorker({ key, params }: JsonObject) {
    // A browser reads these two as steps in the path, however they are escaped.
    if (!asText(key) || key === "." || key === "..") throw new Error("The key must be the name of a handler.");
    return { ...withIds({ companyId, pluginId, key: key as string }), body: { params: asObject(params) } };
  }

  const call = <T>(request: () => Promise<{ data?: T }>) => inTurn(pluginId, () => reply(request()));

  return {
    data: async (asked) =>
      (await call(() => api.POST(`${COMPANY_PLUGIN}/data/{key}`, { ...toWorker(asked), signal }))).data,

    // It goes ahead even if its frame has closed, as a menu's does.
    action: async (asked) => (await call(() => api.POST(`${COMPANY_PLUGIN}/actions/{key}`, toWorker(asked)))).data,

    async issues(asked) {
      // This one only adds to a row, so the list is right without it.
      const filters = omit(asked, ["includeLiveDescendantSummary"]);
      require("issues.read");
      const unknown = Object.keys(filters).find((name) => !ISSUE_FILTERS.includes(name));
      if (unknown) throw new Error(`Issues cannot be filtered by ${unknown}.`);
      const request = { ...inCompany(companyId, { ...filters, limit: MOST_ISSUES }), signal };
      const issues = await call(() => api.GET("/api/companies/{companyId}/issues", request));
      return issues.map(({ identifier, title, status }) => ({ identifier, title, status }));
    },

    async agents() {
      require("agents.read");
      const { agents } = await queryClient.ensureQueryData(directoryQuery(companyId));
      return agents.map(({ id, name, status }) => ({ id, name, isRetired: status === "terminated" }));
    },

    async projects() {
      require("projects.read");
      const projects = await queryClient.fetchQuery(projectsQuery(companyId));
      return projects.map(({ id, name, archivedAt }) => ({ id, name, isRetired: !!archivedAt }));
    },
  } satisfies Partial<Services>;
}
