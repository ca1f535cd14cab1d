import { execFileSync } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, joinAs, test } from "./fixtures";
import { addPlugin, build, clickInFrame, copyOf, endFrame, slotIn } from "./plugins";
import { BINARY } from "./server";

test("the Python example is installed, enabled, set up, watched, upgraded and removed", async ({
  page,
  server,
  acme,
}) => {
  const folder = await copyOf("../examples/plugins/stale-issues", server);
  const issue = await acme.addIssue("Choose a supplier", { status: "in_review" });
  const press = (name: string) => page.getByRole("button", { name, exact: true }).last().click();
  await page.goto("/ACM/plugins");
  await press("Install a plugin");
  await page.getByLabel("Package or folder").fill(folder);
  await press("Install");
  await expect(page.getByRole("region", { name: "It asks for" })).toContainText("issue.comments.create");
  await expect(page.getByRole("switch")).toHaveCount(0);
  await press("Accept");
  await expect(page.getByLabel("Days without a change")).toHaveValue("7");
  await page.getByLabel("Days without a change").fill("0");
  await press("Save");
  await expect(page.getByText("Saved")).toBeVisible();
  await page.getByRole("switch", { name: "Enable Stale issues in Acme" }).click();
  await expect(page.getByRole("switch")).toBeChecked();

  await press("Health");
  await expect(page.getByText("Running", { exact: true })).toBeVisible();
  await press("Jobs");
  for (const runs of [1, 2]) {
    await press("Run now");
    await expect(page.getByText("Succeeded")).toHaveCount(runs);
  }
  await press("Logs");
  await expect(page.getByText(/Reminders in Acme/)).toHaveText([/: 0/, /: 1/]);

  await page.getByRole("link", { name: "Home" }).click();
  const widget = slotIn(page, "Stale issues: Stale issues");
  await endFrame(widget, () => clickInFrame(widget.getByRole("link", { name: issue.title })));
  await expect(page.getByRole("article")).toContainText([/stale-issues.*What does it need\?/]);

  const manifest = join(folder, "manifest.json");
  const text = await readFile(manifest, "utf8");
  await writeFile(manifest, text.replace("1.0.0", "1.1.0").replace('"issues.read"', '"issues.read", "issues.update"'));
  await page.goto("/ACM/plugins/stale-issues/manage");
  await press("Upgrade");
  await press("Upgrade");
  const consent = page.getByRole("region", { name: "Version 1.1.0 asks for more" });
  await expect(consent.locator(".row", { hasText: /New.*\./ })).toContainText(["issues.update"]);
  await expect(page.getByText("1.0.0", { exact: true })).toBeVisible();
  await press("Accept");
  await expect(page.getByText("1.1.0", { exact: true })).toBeVisible();

  await press("Uninstall Stale issues");
  await press("Uninstall");
  await expect(page.getByText("No plugins yet.")).toBeVisible();
});

test("people and agents share the checklist example, and a viewer only reads it", async ({ page, server, acme }) => {
  const issue = await acme.addIssue("Forge an anvil");
  const agentKey = await acme.keyOf(await acme.addAgent("Smith", "finish"));
  await page.goto(`/ACM/issues/${issue.identifier}`);
  await addPlugin(await build(await copyOf("../examples/plugins/checklist", server)), server, acme);

  const listening = page.waitForResponse(/plugin-streams/);
  await page.getByRole("button", { name: "Checklist" }).click();
  const tab = slotIn(page, "Checklist: Checklist");
  for (const step of ["Heat", "Hammer"]) {
    await tab.getByLabel("New step").fill(step);
    await tab.getByLabel("New step").press("Enter");
    await expect(tab.getByRole("checkbox", { name: step })).toBeInViewport();
  }
  await listening;
  const parameters = { issueId: issue.id, text: "Heat", done: true };
  await acme.add("plugin-tools/execute", { tool: "checklist:update", parameters }, agentKey);
  await expect(tab.getByRole("checkbox", { name: "Heat" })).toBeChecked();

  await joinAs("viewer", page, acme);
  await page.reload();
  await clickInFrame(tab.getByRole("checkbox", { name: "Hammer" }));
  await expect(page.getByText("Checklist: Not saved")).toBeVisible();
  await page.getByRole("link", { name: "Home" }).click();
  await expect(slotIn(page, "Checklist: Unfinished checklists").getByText("1 of 2")).toBeVisible();

  await acme.add("plugins/checklist/disable", {});
  await expect(page.locator("iframe")).toHaveCount(0);
});

test("what `holdco plugin new` writes works as it is", async ({ page, server, acme }) => {
  for (const template of ["node", "python"]) {
    const folder = join(server.folder, template);
    execFileSync(BINARY, ["plugin", "new", folder, "--template", template], {
      env: { HOME: server.folder },
      stdio: "pipe",
    });
    await addPlugin(template === "node" ? await build(folder) : folder, server, acme);
  }
  await acme.addIssue("Forge an anvil");
  for (const key of ["node", "python"]) {
    await expect.poll(() => acme.add(`plugins/${key}/data/tally`, {})).toMatchObject({ data: { count: 1 } });
  }
  await page.goto("/ACM");
  for (const title of ["Node: Node", "Python: Python"]) {
    await expect(slotIn(page, title).locator("dl")).toHaveText("New issues1");
  }
});
