import { expect, pick, test } from "./fixtures";

test("a sentence becomes a plan, which waits for a paused worker and is then worked through", async ({
  page,
  server,
  acme,
}) => {
  const lead = await acme.addAgent("Chief", "plan");
  const smith = await acme.addAgent("Smith", "finish");
  await server.call("POST", `/agents/${smith.id}/pause`);
  await acme.add("projects", { name: "The forge", leadAgentId: lead.id });

  await page.goto("/ACM/projects");
  await page.getByRole("button", { name: "New plan" }).click();
  await page.getByLabel("What do you want?").fill("Cast a bell");
  await page.getByRole("button", { name: /^Workers/ }).click();
  await pick(page, "Smith");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Start planning" }).click();

  const plan = page.getByRole("article", { name: "Plan: A bell" });
  await expect(plan).toContainText("After: Make the mould");
  await plan.getByRole("button", { name: "Approve" }).click();
  const queue = page.getByRole("region", { name: "Ready queue" });
  await expect(queue.getByRole("link")).toHaveText([/Make the mould/]);
  await expect(queue).toContainText("No worker can take it. Smith is paused.");

  await page.getByRole("link", { name: /^Home/ }).click();
  await page.getByRole("article", { name: "Ready work in The forge has no worker" }).getByRole("link").click();
  await server.call("POST", `/agents/${smith.id}/resume`);
  await expect(page.getByText("No plan is under way.")).toBeVisible();
  await page.getByRole("main").getByRole("link", { name: "Projects" }).click();
  await expect(page.getByRole("link", { name: /The forge/ })).toContainText("3 of 3");
});

test("the board adds, edits and deletes a note, which stays text", async ({ page, acme }) => {
  const project = await acme.add("projects", { name: "The forge" });
  await page.goto(`/ACM/projects/${project.id}?tab=notes`);
  await page.getByRole("button", { name: "Note", exact: true }).click();
  await page.getByLabel("What later work should know").fill("The <b>bellows</b> leak.");
  await page.getByRole("button", { name: "Save note" }).click();

  const note = page.getByRole("article");
  await note.getByRole("button", { name: "Edit note" }).click();
  await page.getByLabel("Kind").selectOption("trap");
  await page.getByRole("button", { name: "Save note" }).click();
  await expect(note).toContainText("The <b>bellows</b> leak.Trap");

  await note.getByRole("button", { name: "Delete note" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("No notes yet.")).toBeVisible();
});
