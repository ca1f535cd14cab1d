import { definePlugin, runWorker } from "@paperclipai/plugin-sdk";

export interface Tally {
  label: string;
  count: number;
}

const tallyOf = (companyId: string) => ({ scopeKind: "company", scopeId: companyId, stateKey: "tally" }) as const;

const plugin = definePlugin({
  // One worker serves every company.
  multiCompanyConfig: true,

  async setup(ctx) {
    const read = async (companyId: string) =>
      ((await ctx.state.get(tallyOf(companyId))) ?? { count: 0 }) as { count: number; lastEventId?: string };

    ctx.events.on("issue.created", async ({ companyId, eventId }) => {
      const { count, lastEventId } = await read(companyId);
      // After a crash, an event can come again.
      if (eventId !== lastEventId) await ctx.state.set(tallyOf(companyId), { count: count + 1, lastEventId: eventId });
    });

    ctx.data.register("tally", async (params): Promise<Tally> => {
      const companyId = String(params.companyId);
      const { label } = await ctx.config.get(companyId);
      return { label: String(label), count: (await read(companyId)).count };
    });
  },
});

runWorker(plugin, import.meta.url);
