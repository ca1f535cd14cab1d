import { definePlugin, type PluginContext, runWorker, z } from "@paperclipai/plugin-sdk";
import { tool } from "./manifest";

export type Checklist = { identifier: string; title: string; steps: { text: string; done: boolean }[] };

const PAGE = 100;

const Request = z.object({
  companyId: z.string(),
  issueId: z.string(),
  text: z.string().trim().min(1).max(200).optional(),
  done: z.boolean().default(false),
  remove: z.boolean().default(false),
});

const checklistsOf = (scopeId: string) => ({ entityType: "checklist", scopeKind: "company", scopeId }) as const;

async function read(ctx: PluginContext, params: unknown) {
  const { companyId, issueId } = Request.parse(params);
  const issue = await ctx.issues.get(issueId, companyId);
  if (!issue) throw new Error("There is no such issue.");
  const key = { ...checklistsOf(companyId), externalId: issue.id };
  const [saved] = await ctx.entities.list(key);
  const steps = (saved?.data as Checklist | undefined)?.steps ?? [];
  return { key, checklist: { identifier: issue.identifier ?? issue.id, title: issue.title, steps } };
}

async function change(ctx: PluginContext, params: unknown): Promise<Checklist> {
  const { companyId, text, done, remove } = Request.parse(params);
  const { key, checklist } = await read(ctx, params);
  if (!text) return checklist;
  const at = checklist.steps.findIndex((step) => step.text === text);
  checklist.steps.splice(at < 0 ? Infinity : at, 1, ...(remove ? [] : [{ text, done }]));
  await ctx.entities.upsert({ ...key, data: checklist });
  ctx.streams.open("changes", companyId);
  ctx.streams.emit("changes", { issueId: key.externalId });
  return checklist;
}

async function unfinished(ctx: PluginContext, companyId: string) {
  const all: Checklist[] = [];
  for (let offset = 0; offset === all.length; offset += PAGE) {
    const page = await ctx.entities.list({ ...checklistsOf(companyId), limit: PAGE, offset });
    all.push(...page.map(({ data }) => data as Checklist));
  }
  return all.filter(({ steps }) => steps.some(({ done }) => !done));
}

const plugin = definePlugin({
  multiCompanyConfig: true,

  async setup(ctx) {
    // A change reads the list and writes it back, so changes take turns.
    let latest: Promise<unknown> = Promise.resolve();
    const changeInTurn = (params: unknown) => (latest = latest.catch(() => {}).then(() => change(ctx, params)));

    ctx.data.register("checklist", async (params) => (await read(ctx, params)).checklist);
    ctx.data.register("unfinished", ({ companyId }) => unfinished(ctx, String(companyId)));
    ctx.actions.register("change", changeInTurn);
    ctx.tools.register(tool.name, tool, async (params, { companyId }) => {
      const data = await changeInTurn({ ...(params as object), companyId });
      return { content: JSON.stringify(data), data };
    });
  },
});

runWorker(plugin, import.meta.url);
