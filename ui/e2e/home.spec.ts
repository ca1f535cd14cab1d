import { expect, pick, signIn, test } from "./fixtures";

const HOUR_MS = 3_600_000;

test("Home tells what was finished since the last visit, also after a reload", async ({ page, acme }) => {
  await acme.addIssue("Finished before", { status: "done" });
  await page.goto("/ACM");
  await expect(page.getByRole("region", { name: "In the last day" })).toContainText("Finished before");
  await page.getByRole("link", { name: "Goals" }).click();
  await expect(page.getByText("No goals yet")).toBeVisible();

  await acme.addIssue("Finished overnight", { status: "done" });
  await page.clock.setSystemTime(Date.now() + 8 * HOUR_MS);
  for (const arrive of [() => page.getByRole("link", { name: "Home" }).click(), () => page.reload()]) {
    await arrive();
    const finished = page.getByRole("region", { name: "Since your last visit" }).getByRole("link");
    await expect(finished).toHaveText([/Finished overnight/]);
  }
});

test("a budget says when it runs out at the rate so far", async ({ page, acme }) => {
  const agent = await acme.addAgent("Smith", "finish");
  await acme.add("budgets/policies", { scopeType: "company", scopeId: acme.id, windowKind: "lifetime", amount: 5000 });
  await acme.add("cost-events", { agentId: agent.id, provider: "test", model: "test", costCents: 1000 });
  // A fifth is spent after two days, so the whole is spent after ten.
  const start = Date.parse(acme.createdAt);
  await page.clock.setFixedTime(start + 48 * HOUR_MS);
  await page.goto("/ACM");
  const day = new Date(start + 240 * HOUR_MS).toLocaleDateString("en-US", {
    month: "short",
    day: "numeric",
    timeZone: "UTC",
  });
  await expect(page.getByRole("group").filter({ hasText: "$10.00 of $50.00 in all" })).toContainText(
    `runs out on ${day}`,
  );
});

test("blockers that nobody is going to start are started from Home", async ({ page, acme }) => {
  const smith = await acme.addAgent("Smith", "finish");
  const coal = await acme.addIssue("Fetch coal");
  const iron = await acme.addIssue("Fetch iron", { status: "backlog", assigneeAgentId: smith.id });
  await acme.addIssue("Forge an anvil", { assigneeAgentId: smith.id, blockedByIssueIds: [coal.id, iron.id] });
  await page.goto("/ACM");
  await page.getByRole("article", { name: "Fetch iron" }).getByRole("button", { name: "Start" }).click();
  await expect(page.getByRole("article", { name: "Fetch iron" })).toBeHidden();
  await page.getByRole("article", { name: "Fetch coal" }).getByRole("button", { name: "Assign and start" }).click();
  await pick(page, "Smith");
  await expect(page.getByRole("region", { name: "In the last day" })).toContainText("Forge an anvil");
  await expect(page.getByText("Nothing needs you.")).toBeVisible();
});

test("a long list of what needs the board is shown a part at a time", async ({ page, acme }) => {
  for (let made = 0; made < 25; made++) await acme.addIssue(`Anvil ${made}`, { status: "in_review" });
  await page.goto("/ACM");
  const needs = page.getByRole("region", { name: "Needs you" });
  await expect(needs.getByRole("article")).toHaveCount(20);
  await needs.getByRole("button", { name: "Show more (5 left)" }).click();
  await expect(needs.getByRole("article")).toHaveCount(25);
  await expect(needs.getByRole("button", { name: "Show more" })).toHaveCount(0);
});

test("the demo company starts from the welcome page and asks for a decision", async ({ page, server }) => {
  await signIn(page, server);
  await page.goto("/");
  await page.getByRole("button", { name: "Start the demo" }).click();
  await page.getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("dialog").getByRole("heading", { name: /Creates \d+ issues/ })).toBeVisible();
});
