import { expect, test } from "./fixtures";

test("a machine joins with the page's command, and does an agent's work", async ({ page, server, acme }) => {
  await page.goto("/ACM/runners");
  await page.getByRole("button", { name: "Add a runner" }).click();
  await page.getByLabel("Name").fill("Build box");
  await page.getByLabel("Pools").fill("Linux, ");
  await page.getByRole("button", { name: "Get its command" }).click();
  const command = await page.getByText(/^holdco runner --url/).innerText();
  await page.getByRole("button", { name: "Done" }).click();
  const card = page.getByRole("article", { name: "Build box" });
  await expect(card).toContainText("Not joined");

  const smith = await acme.addAgent("Smith", "finish");
  await page.goto(`/ACM/agents/${smith.id}?tab=settings`);
  const form = page.locator("form", { has: page.getByLabel("Machine") });
  await form.getByLabel("Machine").selectOption("Any runner of the pool linux");
  await form.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved")).toBeVisible();
  const { identifier } = await acme.addIssue("Light the forge", { assigneeAgentId: smith.id });
  await page.goto("/ACM");
  await expect(page.getByText("Build box has not joined yet.").first()).toBeVisible();

  await page.getByRole("link", { name: "Runners" }).click();
  server.startRunner([...command.replaceAll("'", "").split(" ").slice(1), "--allow-commands"]);
  await expect(card).toContainText("Online");
  await expect(card.getByRole("link", { name: "Smith" })).toBeVisible();
  const status = async () => (await server.call<{ status: string }>("GET", `/issues/${identifier}`)).status;
  await expect.poll(status).toBe("done");

  await card.getByRole("button", { name: "Remove Build box" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(page.getByText("No runners yet")).toBeVisible();
});
