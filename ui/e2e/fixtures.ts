import { fileURLToPath } from "node:url";
import { test as base, type Browser, expect, type Page } from "@playwright/test";
import type { Agent, Company, Directory, Issue, Role } from "../src/api/types";
import { serveFrom, UI_DIST } from "./prebuilt";
import { Server } from "./server";

export { expect };

export const PASSWORD = "correct horse battery";

/** The settings that make an agent run one of the behaviours in `agent.js`. */
export function scripted(
  behaviour: "finish" | "wait" | "fail" | "overspend" | "flood" | "print" | "ask" | "chat" | "plan" | "code",
) {
  return { command: process.execPath, args: [fileURLToPath(new URL("agent.js", import.meta.url)), behaviour] };
}

export type Acme = Awaited<ReturnType<typeof createAcme>>;

/** A company, with short ways to fill it through the API. */
async function createAcme(server: Server) {
  const { id, issuePrefix, createdAt } = await server.call<Company>("POST", "/companies", { name: "Acme" });
  const add = <Reply = { id: string }>(what: string, body: object, token?: string) =>
    server.call<Reply>("POST", `/companies/${id}/${what}`, body, token);
  return {
    id,
    prefix: issuePrefix,
    createdAt,
    add,
    addIssue: (title: string, more?: object) => add<Issue>("issues", { title, ...more }),
    addAgent: (name: string, behaviour: Parameters<typeof scripted>[0], more?: object) =>
      add<Agent>("agents", { name, adapterConfig: scripted(behaviour), ...more }),
    keyOf: async (agent: Agent) =>
      (await server.call<{ token: string }>("POST", `/agents/${agent.id}/keys`, { name: "test" })).token,
    issue: (identifier: string) => server.call<Issue>("GET", `/issues/${identifier}`),
  };
}

export async function signIn(page: Page, server: Server) {
  await server.call("PUT", "/auth/password", { password: PASSWORD });
  const response = await page.request.post("/api/auth/sign-in", {
    data: { password: PASSWORD },
    headers: { Origin: server.url },
  });
  await expect(response).toBeOK();
}

/** Signs the page in as a new person with that role, and gives their id. */
export async function joinAs(role: Role, page: Page, acme: Acme) {
  const link = new URL((await acme.add<{ url: string }>("invitations", { role })).url);
  const token = new URLSearchParams(link.hash.slice(1)).get("token");
  const data = { token, name: "Pat", email: "pat@example.com", password: PASSWORD };
  await expect(await page.request.post("/api/auth/join", { data, headers: { Origin: link.origin } })).toBeOK();
  const directory = await page.request.get(`/api/companies/${acme.id}/directory`);
  return ((await directory.json()) as Directory).userId;
}

/** A browser that shares no cookie with the test's own. */
export async function newVisitor(browser: Browser, server: Server) {
  const context = await browser.newContext();
  if (UI_DIST) await serveFrom(UI_DIST, context, server);
  return context.newPage();
}

/** Picks from the list that a picker has opened. */
export async function pick(page: Page, option: string) {
  await page.getByRole("option", { name: option }).click();
}

export const test = base.extend<{ server: Server; acme: Acme; faults: string[] }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
  server: async ({}, use) => {
    const server = await Server.create();
    await use(server);
    await server.remove();
  },

  baseURL: ({ server }, use) => use(server.url),

  /** Every test also fails on an uncaught error, a breach of the security policy, or a request to another host. */
  // eslint-disable-next-line no-empty-pattern -- as above
  faults: ({}, use) => use([]),

  context: async ({ context, server, faults }, use) => {
    context.on("weberror", (failure) => faults.push(failure.error().message));
    context.on("console", (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    const isOwn = (url: URL) => url.origin === server.url || url.protocol === "blob:";
    context.on("request", (request) => isOwn(new URL(request.url())) || faults.push(request.url()));
    if (UI_DIST) await serveFrom(UI_DIST, context, server);
    await use(context);
    expect(faults).toEqual([]);
  },

  /** The company Acme, whose board is signed in. */
  acme: async ({ server, page }, use) => {
    await signIn(page, server);
    await use(await createAcme(server));
  },
});
