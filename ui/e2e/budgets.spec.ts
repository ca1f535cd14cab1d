import { expect, test } from "./fixtures";

test("a provider account gives an agent a ceiling, and a limit is set for each run and for one issue", async ({
  page,
  acme,
}) => {
  const { id } = await acme.add("agents", { name: "Smith", adapterType: "claude_local" });
  await page.goto(`/ACM/agents/${id}`);
  await expect(page.getByText("Margin", { exact: true })).toBeVisible();

  await page.goto("/ACM/settings?tab=providers");
  await page.getByRole("button", { name: "Add a key" }).click();
  await page.getByLabel("API key").fill("a-key-that-is-never-used");
  await page.getByRole("button", { name: "Save key" }).click();
  await expect(page.getByText("The provider's own API")).toBeVisible();
  await page.goto(`/ACM/agents/${id}`);
  await expect(page.getByText("Ceiling", { exact: true })).toBeVisible();

  await page.getByRole("button", { name: "Add budget" }).click();
  await page.getByLabel("Limit").fill("2");
  await page.getByRole("combobox", { name: "Period" }).selectOption("per_run");
  await page.getByRole("button", { name: "Save budget" }).click();
  await expect(page.getByRole("group", { name: "Budget of Smith" })).toContainText("$2.00 for each run");

  await acme.addIssue("Forge an anvil");
  await page.goto("/ACM/costs");
  await page.getByRole("button", { name: "Add budget" }).click();
  await page.getByLabel("For", { exact: true }).selectOption("One issue");
  await page.getByRole("textbox", { name: "Issue" }).fill("ACM-1");
  await page.getByLabel("Limit").fill("7");
  await page.getByRole("combobox", { name: "Period" }).selectOption("lifetime");
  await page.getByRole("button", { name: "Save budget" }).click();
  await expect(page.getByRole("group", { name: "Budget of ACM-1" })).toContainText("of $7.00 in all");
});
