import { expect, scripted, test } from "./fixtures";

test("a hire shows its command, budget and manager, and approving it makes the agent", async ({ page, acme }) => {
  const ceo = await acme.addAgent("Chief", "finish", { role: "ceo" });
  await page.goto("/ACM");
  await expect(page.getByText("Nothing needs you.")).toBeVisible();

  const hire = {
    name: "Smith",
    reportsTo: ceo.id,
    budgetMonthlyCents: 2500,
    adapterConfig: { command: "forge", args: ["--heat", "very high"] },
  };
  await acme.add("agent-hires", hire, await acme.keyOf(ceo));
  await page.getByRole("article", { name: "Hire: Smith" }).getByRole("button", { name: "Review" }).click();
  const review = page.getByRole("dialog");
  await expect(review).toContainText("forge --heat 'very high'");
  await expect(review).toContainText("$25.00 a month");
  await expect(review).toContainText("ManagerChief");
  await review.getByRole("button", { name: "Approve" }).click();

  await expect(page.getByText("Nothing needs you.")).toBeVisible();
  await page.getByRole("link", { name: "Agents" }).click();
  await expect(page.getByRole("main").getByRole("link", { name: "Smith" })).toContainText("Idle");
});

test("a plan shows as a tree, goes back for a revision, and creates its issues", async ({ page, server, acme }) => {
  const key = await acme.keyOf(
    await acme.addAgent("Chief", "finish", { runtimeConfig: { heartbeat: { wakeOnDemand: false } } }),
  );
  const payload = {
    title: "Anvils",
    agents: [{ key: "smith", name: "Smith", adapterConfig: scripted("finish") }],
    issues: [
      { key: "launch", title: "Launch the anvil" },
      { key: "forge", title: "Forge it", parent: "launch", assignee: "smith" },
      { title: "Ship it", parent: "launch", blockedBy: ["forge"] },
    ],
  };
  const { id } = await acme.add("approvals", { type: "approve_ceo_strategy", payload }, key);
  await page.goto("/ACM/approvals");
  const children = page.getByRole("listitem").filter({ hasText: "Launch the anvil" }).getByRole("listitem");
  await expect(children).toHaveText([/Forge it\s*Smith/, /Ship it.*After: Forge it/]);

  await page.getByLabel("Note").fill("Say when it ships.");
  await page.getByRole("button", { name: "Ask for a revision" }).click();
  await expect(page.getByText("Being revised")).toBeVisible();
  await server.call(
    "POST",
    `/approvals/${id}/resubmit`,
    { payload: { ...payload, summary: "It ships on Friday." } },
    key,
  );
  await expect(page.getByText("It ships on Friday.")).toBeVisible();
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByText("Nothing waits for a decision")).toBeVisible();

  await page.goto("/ACM/issues/ACM-3");
  await expect(page.getByRole("group", { name: "Order of work" }).getByRole("link")).toHaveCount(2);
});

test("a budget stops an agent, and raising it lets the work finish", async ({ page, acme }) => {
  const smith = await acme.addAgent("Smith", "overspend", { budgetMonthlyCents: 100 });
  await page.goto("/ACM");
  await acme.addIssue("Forge an anvil", { assigneeAgentId: smith.id });

  const stop = page.getByRole("article", { name: "Smith is stopped by its budget" });
  await expect(stop).toContainText("$1.50 of $1.00");
  await expect(page.getByRole("img", { name: "Out of budget" })).toBeVisible();
  await stop.getByRole("button", { name: "Raise budget" }).click();

  const limit = page.getByLabel("New limit");
  await limit.fill("1.25");
  await limit.press("Enter");
  await expect(page.getByRole("alert")).toContainText("spent already");
  await expect(limit).toHaveValue("1.25");
  await limit.fill("5");
  await limit.press("Enter");

  await expect(page.getByRole("region", { name: "In the last day" })).toContainText("Forge an anvil");
  await page.getByRole("link", { name: "All costs" }).click();
  await expect(page.getByRole("group", { name: "Budget of Smith" })).toContainText("$1.50 of $5.00 a month");
});

test("stopping the company ends its runs, and resuming it starts them again", async ({ page, acme }) => {
  await acme.addIssue("Watch the forge", { assigneeAgentId: (await acme.addAgent("Smith", "wait")).id });
  await page.goto("/ACM");
  const working = page.getByRole("region", { name: "Working now" });
  await expect(working).toContainText("Watch the forge");

  await page.getByRole("button", { name: "Stop company" }).click();
  await page.getByRole("button", { name: "Stop everything" }).click();
  await expect(working).toContainText("Nobody is working");
  await page.getByRole("button", { name: "Resume company" }).click();
  await expect(working).toContainText("Watch the forge");
});
