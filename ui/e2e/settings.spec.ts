import type { Agent } from "../src/api/types";
import { expect, pick, test } from "./fixtures";

test("an agent's form saves settings and secrets, and keeps hidden values", async ({ page, server, acme }) => {
  const { id } = await acme.add("agents", {
    name: "Smith",
    adapterConfig: { command: "forge", env: { HEAT: "very-high-heat" } },
  });
  await page.goto("/ACM/settings?tab=secrets");
  await page.getByRole("button", { name: "New secret" }).click();
  await page.getByLabel("Name").fill("recipe");
  await page.getByLabel("Value").fill("iron and carbon");
  await page.getByRole("button", { name: "Save secret" }).click();
  await expect(page.getByText("${secret:recipe}")).toBeVisible();

  await page.goto(`/ACM/agents/${id}?tab=settings`);
  const form = page.getByRole("region", { name: "How it runs" });
  await form.getByRole("button", { name: "Add secret" }).click();
  await form.getByLabel("Environment: name 2").fill("RECIPE");
  await form.getByLabel("Secret for RECIPE").selectOption("recipe");
  await form.getByText("More settings").click();
  await form.getByLabel("Time limit").fill("90");
  await form.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved")).toBeVisible();

  expect((await server.call<Agent>("GET", `/agents/${id}`)).adapterConfig).toMatchObject({
    command: "forge",
    timeoutSec: 90,
    env: { HEAT: { type: "plain" }, RECIPE: { type: "secret_ref" } },
  });
});

test("a board token is shown once, works, and stops working when revoked", async ({ page, server, acme }) => {
  await page.goto("/ACM/settings?tab=tokens");
  await page.getByRole("button", { name: "New token" }).click();
  await page.getByLabel("Name").fill("Nightly script");
  await page.keyboard.press("Enter");
  const token = await page.getByRole("dialog").locator(".code-block").innerText();
  await page.getByRole("button", { name: "Done" }).click();
  const readCompany = () => server.call("GET", `/companies/${acme.id}`, undefined, token);
  expect((await readCompany()).id).toBe(acme.id);

  await page.getByRole("button", { name: "Revoke Nightly script" }).click();
  await page.getByRole("button", { name: "Revoke", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await expect(readCompany()).rejects.toThrow("401");
});

test("a goal, a project and a milestone show the progress of their issues", async ({ page, acme }) => {
  await acme.addIssue("Forge an anvil", { status: "done" });
  await page.goto("/ACM/goals");
  for (const [button, field, name] of [
    ["Goal", "Title", "Sell anvils"],
    ["Project", "Name", "The forge"],
    ["Add a milestone to The forge", "Name", "First batch"],
  ] as const) {
    await page.getByRole("button", { name: button, exact: true }).click();
    await page.getByLabel(field).fill(name);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("link", { name })).toContainText("0 of 0");
  }

  await page.goto("/ACM/issues/ACM-1");
  for (const [property, name] of [
    ["Project", "The forge"],
    ["Milestone", "First batch"],
  ] as const) {
    await page.getByRole("button", { name: property, exact: true }).click();
    await pick(page, name);
    await expect(page.getByRole("button", { name: `${property}: ${name}` })).toBeVisible();
  }
  await page.getByRole("link", { name: "Goals" }).click();
  await expect(page.getByRole("link", { name: "First batch" })).toContainText("1 of 1");
});

test("a budget is edited in place, and the activity shows old and new values", async ({ page, server, acme }) => {
  await page.goto("/ACM/costs");
  await page.getByRole("button", { name: "Edit the budget of Acme" }).click();
  await page.getByLabel("Limit ($)").fill("250");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("group", { name: "Budget of Acme" })).toContainText("of $250.00 a month");

  const label = await acme.add("labels", { name: "Hardware", color: "#cc5500" });
  await acme.addIssue("Forge an anvil");
  await server.call("PATCH", "/issues/ACM-1", { labelIds: [label.id] });
  await page.getByRole("link", { name: "Activity" }).click();
  const rows = page.getByRole("region", { name: "Changes" }).getByRole("listitem");
  await expect(rows.filter({ hasText: /\$100\.00\s*\$250\.00/ })).toHaveCount(1);
  await page.getByRole("button", { name: "About" }).click();
  await pick(page, "Issues");
  await expect(rows).toHaveText([/Labels: none\s*Hardware/, /Owner created ACM-1/]);

  await page.getByRole("link", { name: "Costs" }).click();
  await page.getByRole("button", { name: "Edit the budget of Acme" }).click();
  await page.getByRole("button", { name: "Remove the budget of Acme" }).click();
  await page.getByRole("button", { name: "Remove", exact: true }).click();
  await expect(page.getByText("There is no limit on spending.")).toBeVisible();
});

test("the API reference needs no sign-in", async ({ page }) => {
  await page.goto("/reference");
  await page.getByLabel("Filter operations").fill("post checkout");
  await page.getByRole("button", { name: "/api/issues/{issueId}/checkout" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "expectedStatuses" })).toContainText("required");
});
