import { expect, pick, test } from "./fixtures";

test("the keyboard alone creates, finds and changes an issue", async ({ page, acme }) => {
  await page.goto("/ACM");
  await expect(page.getByText("Nothing needs you.")).toBeVisible();
  await page.keyboard.press("c");
  await page.getByLabel("Title").pressSequentially("Forge an anvil");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.keyboard.type("gc");
  await expect(page.getByRole("heading", { name: "Costs", level: 1 })).toBeVisible();
  await expect(page.getByRole("dialog")).toBeHidden();

  await page.keyboard.press("Control+k");
  await page.getByRole("combobox").pressSequentially("anvil");
  await expect(page.getByRole("option", { name: "ACM-1", selected: true })).toBeVisible();
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Forge an anvil" })).toBeVisible();

  await page.keyboard.press("p");
  await page.getByRole("combobox").pressSequentially("crit");
  await page.keyboard.press("Enter");
  await expect.poll(async () => (await acme.issue("ACM-1")).priority).toBe("critical");
});

test("filters live in the URL, and a bulk change reaches every selected issue", async ({ page, acme }) => {
  for (const title of ["Forge an anvil", "Forge a hammer", "Sweep the floor"]) await acme.addIssue(title);
  await page.goto("/ACM/issues");
  const rows = page.getByRole("region", { name: "Issues" }).getByRole("link");
  await page.getByLabel("Search issues").fill("forge");
  await expect(page).toHaveURL("/ACM/issues?q=forge");
  await page.reload();
  await expect(rows).toHaveCount(2);

  await page.keyboard.type("jxjx");
  await expect(page.getByText("2 selected")).toBeVisible();
  await page.keyboard.press("s");
  await pick(page, "Cancelled");
  const statuses = () => Promise.all(["ACM-1", "ACM-2", "ACM-3"].map(async (one) => (await acme.issue(one)).status));
  await expect.poll(statuses).toEqual(["cancelled", "cancelled", "backlog"]);

  await page.getByRole("button", { name: "Clear", exact: true }).click();
  await expect(rows).toHaveCount(3);
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await expect(rows).toHaveText([/Sweep the floor/]);
});

test("dragging a card changes its status, and a refused move goes back", async ({ page, acme }) => {
  await acme.addIssue("Forge an anvil");
  await page.goto("/ACM/issues?view=board");
  const column = (name: string) => page.getByRole("region", { name, exact: true });
  const card = page.getByRole("link", { name: "Forge an anvil" });

  await card.dragTo(column("Todo"));
  await expect.poll(async () => (await acme.issue("ACM-1")).status).toBe("todo");
  await expect(column("Todo")).toContainText("Forge an anvil");

  // Work cannot be in progress with nobody assigned.
  await card.dragTo(column("In progress"));
  await expect(page.getByText(/ACM-1: .*assign/)).toBeVisible();
  await expect(column("Todo")).toContainText("Forge an anvil");
});

test("a completed mention wakes the agent", async ({ page, acme }) => {
  await acme.addAgent("Locksmith", "wait");
  await acme.addAgent("Smith", "wait");
  await acme.addIssue("Forge an anvil", { status: "todo" });
  await page.goto("/ACM/issues/ACM-1");
  await page.getByRole("textbox", { name: "Comment" }).pressSequentially("Ask @sm\nabout it");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("article")).toContainText("Ask @Smith about it");
  await expect(page.getByRole("link", { name: "A comment mentioned the agent" })).toBeVisible();
});

test("a document keeps its revisions, and an edit never overwrites another unasked", async ({ page, server, acme }) => {
  await acme.addIssue("Forge an anvil");
  const put = (body: string, baseRevisionId?: string) =>
    server.call<{ latestRevisionId: string }>("PUT", "/issues/ACM-1/documents/plan", {
      format: "markdown",
      title: "Plan",
      body,
      baseRevisionId,
    });
  const first = await put("Use iron.");
  await page.goto("/ACM/issues/ACM-1");
  await page.getByRole("button", { name: "Plan" }).click();
  await page.getByRole("button", { name: "Edit", exact: true }).click();
  await page.getByRole("textbox", { name: "Text" }).fill("Use steel.");

  await put("Use bronze.", first.latestRevisionId);
  await page.getByRole("button", { name: "Save document" }).click();
  await expect(page.getByRole("alert")).toContainText("newer revision");
  await page.getByRole("button", { name: "Save document" }).click();
  await page.getByRole("button", { name: "Show changes" }).click();
  await expect(page.getByRole("deletion")).toHaveText("Use bronze.");
  await expect(page.getByRole("insertion")).toHaveText("Use steel.");

  await page.getByLabel("Revision", { exact: true }).selectOption("Revision 1");
  await page.getByRole("button", { name: "Restore" }).click();
  await expect(page.getByRole("insertion")).toHaveText("Use iron.");
});
