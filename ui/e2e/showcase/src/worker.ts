import { definePlugin, runWorker } from "@paperclipai/plugin-sdk";

const plugin = definePlugin({
  multiCompanyConfig: true,
  setup(ctx) {
    ctx.data.register("config", ({ companyId }) => ctx.config.get(String(companyId)));
    ctx.data.register("broken", () => Promise.reject(new Error("The handler broke.")));
    ctx.data.register("slow", () => new Promise(() => {}));
    ctx.actions.register("echo", (params) => Promise.resolve(params));
    return Promise.resolve();
  },
});

runWorker(plugin, import.meta.url);
