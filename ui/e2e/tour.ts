import type { Page } from "@playwright/test";
import type { Run } from "../src/api/types";
import { type Acme, expect, scripted } from "./fixtures";
import type { Server } from "./server";

/** Gives the company something of every kind for its pages to show, and waits until it is at rest. */
export async function fillCompany(server: Server, acme: Acme) {
  const goal = await acme.add("goals", { title: "Sell better anvils", status: "active" });
  const project = await acme.add("projects", { name: "The forge", goalId: goal.id, targetDate: "2030-01-01" });
  await server.call("POST", `/projects/${project.id}/milestones`, { name: "First batch" });
  await server.call("POST", `/projects/${project.id}/notes`, { kind: "trap", body: "The bellows leak." });
  await acme.add("secrets", { name: "recipe", value: "iron and carbon" });
  const label = await acme.add("labels", { name: "Hardware", color: "#cc5500" });
  const ceo = await acme.addAgent("Chief", "finish", { role: "ceo" });
  const smith = await acme.addAgent("Smith", "finish", { reportsTo: ceo.id, budgetMonthlyCents: 100 });

  const done = await acme.addIssue("Light the forge", { assigneeAgentId: ceo.id, projectId: project.id });
  const description =
    "# Steps\n\n- [x] Heat\n- [ ] Hammer\n\n| Metal | Kg |\n|---|---|\n| Iron | 40 |\n\n`code` and a [link](/reference)";
  const issue = await acme.addIssue("Forge an anvil", {
    description,
    status: "in_review",
    projectId: project.id,
    labelIds: [label.id],
    blockedByIssueIds: [done.id],
  });
  await acme.addIssue("Polish it", { parentId: issue.id });
  await server.call("POST", `/issues/${issue.id}/comments`, { body: "Make it **heavy**." });
  await server.call("PUT", `/issues/${issue.id}/documents/plan`, {
    format: "markdown",
    title: "Plan",
    body: "Use iron.",
  });
  await acme.add("cost-events", {
    agentId: smith.id,
    issueId: issue.id,
    provider: "test",
    model: "test",
    costCents: 150,
  });

  const routine = await acme.add("routines", {
    title: "Sweep the forge",
    assigneeAgentId: smith.id,
    schedules: [{ cronExpression: "0 9 29 2 *" }],
  });

  const key = await acme.keyOf(ceo);
  const hire = { name: "Apprentice", adapterConfig: scripted("finish") };
  await acme.add("agent-hires", hire, key);
  const payload = {
    title: "Anvils",
    agents: [hire],
    issues: [
      { key: "a", title: "Launch" },
      { title: "Ship", parent: "a", description: "By rail." },
    ],
  };
  const approval = await acme.add("approvals", { type: "approve_ceo_strategy", payload }, key);

  await acme.add("runners", { name: "Build box", labels: ["linux"] });
  await acme.add("squads", { name: "Forge", leaderAgentId: ceo.id, members: { agentIds: [smith.id] } });
  // The smith's budget is spent, so this starts no run.
  const chat = await acme.add("chats", { agentId: smith.id, body: "How heavy is it?" });
  const question = { kind: "request_confirmation", payload: { prompt: "Use iron?" } };
  await server.call("POST", `/issues/${issue.id}/interactions`, question, key);

  const runs = () => server.call<Run[]>("GET", `/issues/${done.id}/runs`);
  await expect.poll(async () => (await runs()).map(({ status }) => status)).toEqual(["succeeded"]);
  return {
    routine: routine.id,
    project: project.id,
    agent: smith.id,
    approval: approval.id,
    chat: chat.id,
    issue: issue.identifier,
    run: (await runs())[0]!.id,
  };
}

/** The address of every page. A new page belongs here, so that it is checked with the rest. */
export function everyPage({
  agent,
  approval,
  chat,
  issue,
  project,
  routine,
  run,
}: Awaited<ReturnType<typeof fillCompany>>) {
  const ofCompany = [
    "",
    "/inbox",
    "/approvals",
    "/approvals?show=decided",
    `/approvals/${approval}`,
    "/issues",
    "/issues?view=board",
    `/issues/${issue}`,
    `/issues/${issue}?tab=changes`,
    "/projects",
    ...["work", "merges", "notes", "repository"].map((tab) => `/projects/${project}?tab=${tab}`),
    "/routines",
    `/routines/${routine}`,
    "/goals",
    "/agents",
    ...["overview", "runs", "skills", "settings", "keys"].map((tab) => `/agents/${agent}?tab=${tab}`),
    "/squads",
    "/runners",
    "/chat",
    `/chat?chat=${chat}`,
    "/skills",
    "/skills/holdco-plan",
    "/runs",
    `/runs/${run}`,
    "/costs",
    "/settings?tab=providers",
    "/activity",
    "/plugins",
    ...[
      "company",
      "people",
      "labels",
      "secrets",
      "notifications",
      "package",
      "backups",
      "servers",
      "tokens",
      "account",
    ].map((tab) => `/settings?tab=${tab}`),
  ];
  return [
    ...ofCompany.map((path) => `/ACM${path}`),
    "/sign-in",
    "/welcome",
    "/import",
    "/import?starter=software-team",
    "/reference",
  ];
}

/** Waits until the page shows its content, and fails if it shows an error instead. */
export async function settled(page: Page) {
  await expect(page.getByRole("heading", { level: 1 }).first()).toBeVisible();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  await expect(page.getByText(/^(This could not be loaded|Not found)$/)).toHaveCount(0);
}
