// A plugin's worker on the real SDK, which the tests steer. They put the SDK's path in its import.
//
// The action `sdk` makes any call of the plugin's context. `told` gives all that the host has sent, through every life
// of the worker, and `misbehave` does what its name says.
import { appendFileSync, existsSync, readFileSync, writeFileSync, writeSync } from "node:fs";
import { definePlugin, getRequiredCapability, runWorker } from "@paperclipai/plugin-sdk";

const home = process.env.HOME;
const remember = (kind, value) => appendFileSync(`${home}/${kind}`, `${JSON.stringify(value)}\n`);
const recall = (kind) =>
  existsSync(`${home}/${kind}`) ? readFileSync(`${home}/${kind}`, "utf8").trim().split("\n").map(JSON.parse) : [];

let lastMethod = null;
const write = process.stdout.write.bind(process.stdout);
process.stdout.write = (line) => {
  lastMethod = /"method":"([^"]+)"/.exec(line)?.[1] ?? lastMethod;
  return write(line);
};

function writeForEver(descriptor, text) {
  for (;;) {
    try {
      writeSync(descriptor, text);
    } catch {
      // The pipe is full.
    }
  }
}

const misbehaviours = {
  crash: () => {
    console.error("Last words.");
    process.exit(3);
  },
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
  stall: () => new Promise(() => {}),
  lines: () => writeForEver(1, "x\n".repeat(1000)),
  errors: () => writeForEver(2, "x\n".repeat(1000)),
  endless: () => writeForEver(1, "x".repeat(65536)),
  calls: () => writeForEver(1, '{"id":1,"method":"config.get"}\n'.repeat(100)),
};

async function callSdk(ctx, path, args) {
  const names = path.split(".");
  const owner = names.slice(0, -1).reduce((outer, name) => outer?.[name], ctx);
  if (!owner?.[names.at(-1)]) return { isAbsent: true };
  const answer = owner[names.at(-1)](...args);
  const sent = { method: lastMethod, capability: getRequiredCapability(lastMethod) ?? null };
  try {
    const result = (await answer) ?? null;
    const reply = result instanceof Response && { status: result.status, body: await result.text() };
    return { ...sent, result: reply || result };
  } catch (error) {
    return { ...sent, code: error.code, message: error.message };
  }
}

/** An issue's title says what the handler of its creation does. */
async function react(ctx, event) {
  const { title, bodySnippet } = event.payload ?? {};
  if (event.eventType === "issue.created") {
    const mark = `${home}/tried-${event.eventId}`;
    if (title === "Poison" || (title === "Kill" && !existsSync(mark))) {
      writeFileSync(mark, "");
      process.kill(process.pid, "SIGKILL");
    }
    if (title === "Stall" && !existsSync(mark)) {
      writeFileSync(mark, "");
      ctx.logger.info("Stalling.");
      await misbehaviours.stall();
    }
    if (title === "Breed") await ctx.issues.create({ companyId: event.companyId, title: "Bred" });
  }
  if (bodySnippet === "Echo") await ctx.issues.createComment(event.entityId, "Echo", event.companyId);
  remember("events", event);
}

const plugin = definePlugin({
  multiCompanyConfig: !existsSync("single-company"),

  async setup(ctx) {
    const areas = ["company", "project", "goal", "issue", "agent", "approval", "budget", "cost_event", "activity"];
    for (const area of [...areas, "plugin"]) ctx.events.on(`${area}.*`, (event) => react(ctx, event));
    ctx.events.on("issue.created", { companyId: "00000000-0000-0000-0000-000000000000" }, async () => {
      remember("events", "An event passed a filter that nothing matches.");
    });
    ctx.actions.register("sdk", ({ path, args }) => callSdk(ctx, path, args));
    ctx.actions.register("nul", ({ companyId }) => ctx.issues.create({ companyId, title: "a\0b" }));
    ctx.actions.register("misbehave", ({ how }) => misbehaviours[how]());
    ctx.actions.register("touch", ({ read, write }) => {
      if (write) writeFileSync(write, "");
      return read && readFileSync(read, "utf8");
    });
    ctx.actions.register("leak", async ({ companyId }) => {
      const secret = await ctx.secrets.resolve((await ctx.config.get(companyId)).token, { companyId });
      ctx.logger.info(`It is ${secret}.`, { secret });
      return { secret, length: secret.length };
    });
    ctx.data.register("told", ({ kind }) => recall(kind));
    ctx.data.register("echo", (params) => ({ ...params, pid: process.pid, variables: Object.keys(process.env) }));
    ctx.jobs.register("nightly", async (job) => remember("jobs", { ...job, companies: await ctx.companies.list() }));
    ctx.jobs.register("broken", async () => {
      throw new Error("It broke.");
    });
    ctx.tools.register("greet", {}, async ({ name }, context) =>
      name === "Nobody" ? { error: "There is no such person." } : { content: `Hello, ${name}.`, data: context },
    );
  },

  async onConfigChanged(config) {
    remember("configs", config);
  },

  async onValidateConfig(config) {
    return config.greeting === "Boo" ? { ok: false, errors: ["That is no greeting."] } : { ok: true };
  },

  async onWebhook(request) {
    if (request.headers["x-signature"] !== "right") throw new Error("The signature should be `right`.");
    remember("webhooks", request);
  },

  async onHealth() {
    return existsSync(`${home}/unwell`) ? { status: "degraded", message: "Feeling unwell." } : { status: "ok" };
  },
});

runWorker(plugin, import.meta.url);
