import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Agent } from "../src/api/types";
import { expect, test } from "./fixtures";

async function writeSkill(folder: string, steps: string) {
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, "SKILL.md"), `---\nname: casting\ndescription: Pours iron.\n---\n${steps}\n`);
}

test("a skill is written, attached on an agent's page, given a file and deleted", async ({ page, server, acme }) => {
  const { id } = await acme.addAgent("Smith", "finish", { skills: [] });
  const skillsOfSmith = async () => (await server.call<Agent>("GET", `/agents/${id}`)).skills;
  await page.goto("/ACM/skills");
  await page.getByRole("button", { name: "New skill" }).click();
  await page.getByLabel("Name").fill("Hard edges");
  await page.getByLabel("When to use it").fill('Use it when: a blade needs an "edge".');
  await page.getByLabel("Steps").fill("Quench in <b>oil</b>.");
  await page.getByRole("button", { name: "Create skill" }).click();
  await expect(page.getByRole("region", { name: "SKILL.md" })).toContainText("Quench in <b>oil</b>.");

  await page.goto(`/ACM/agents/${id}?tab=skills`);
  await expect(page.getByText('Use it when: a blade needs an "edge".')).toBeVisible();
  const attached = page.getByRole("switch", { name: "Attach hard-edges to Smith" });
  await attached.click();
  await expect(attached).toBeChecked();
  expect(await skillsOfSmith()).toEqual(["hard-edges"]);

  await page.getByRole("link", { name: "hard-edges" }).click();
  await page.getByRole("button", { name: "New file" }).click();
  await page.getByLabel("Path").fill("SKILL.md");
  await page.getByLabel("Text").fill("Straw yellow");
  await page.getByRole("button", { name: "Save file" }).click();
  await expect(page.getByRole("alert")).toContainText("is there already");
  await page.getByLabel("Path").fill("notes/colours.md");
  await page.getByRole("button", { name: "Save file" }).click();
  await page.getByRole("link", { name: "notes/colours.md" }).click();
  await expect(page.getByRole("region", { name: "colours.md" })).toContainText("Straw yellow");

  await attached.click();
  await expect.poll(skillsOfSmith).toEqual([]);
  await page.getByRole("button", { name: "Delete hard-edges" }).click();
  await page.getByRole("button", { name: "Delete", exact: true }).click();
  await expect(page.getByRole("link", { name: "holdco-plan" })).toBeVisible();
  await expect(page.getByRole("link", { name: "hard-edges" })).toBeHidden();
});

test("an import overwrites, and a refresh discards edits, only when told to", async ({ page, acme }, testInfo) => {
  const [folder, archive] = [testInfo.outputPath("casting"), testInfo.outputPath("casting.tar.gz")];
  await writeSkill(folder, "Use sand.");
  execFileSync("tar", ["-czf", archive, "-C", folder, "."]);
  await page.goto(`/${acme.prefix}/skills`);
  await page.getByRole("button", { name: "Import" }).click();
  await page.getByRole("button", { name: "Archive" }).click();
  await page.getByLabel("A zip or tar.gz file").setInputFiles(archive);
  await page.getByRole("button", { name: "Import skills" }).click();
  await expect(page.getByRole("link", { name: "casting" })).toContainText("From an archive");

  await writeSkill(folder, "Use wax.");
  await page.getByRole("button", { name: "Import" }).click();
  await page.getByRole("button", { name: "Folder" }).click();
  await page.getByLabel("Folder on the server").fill(folder);
  await page.getByRole("button", { name: "Import skills" }).click();
  await expect(page.getByRole("alert")).toContainText("another skill named casting");
  await page.getByLabel("Replace skills").check();
  await page.getByRole("button", { name: "Import skills" }).click();
  await page.getByRole("link", { name: "casting" }).click();
  const file = page.getByRole("region", { name: "SKILL.md" });
  await expect(file).toContainText("Use wax.");

  await file.getByRole("button", { name: "Edit" }).click();
  await page.getByLabel("Text").fill("---\ndescription: Pours iron.\n---\nUse clay.");
  await page.getByRole("button", { name: "Save file" }).click();
  await expect(file).toContainText("Use clay.");
  await expect(page.getByText("Edited here")).toBeVisible();
  await writeSkill(folder, "Use steel.");
  await page.getByRole("button", { name: "Refresh" }).click();
  await page.getByRole("button", { name: "Discard and refresh" }).click();
  await expect(file).toContainText("Use steel.");
  await expect(page.getByText("Edited here")).toBeHidden();
});

test("an agent's prompt is set on its page, and a wrong variable is named", async ({ page, server, acme }) => {
  const { id } = await acme.addAgent("Smith", "finish");
  await page.goto(`/ACM/agents/${id}?tab=settings`);
  const form = page.getByRole("region", { name: "Prompt" });
  await form.getByLabel("Context").selectOption("fat");
  await form.getByLabel("Template").fill("{{weather}}");
  await form.getByRole("button", { name: "Save" }).click();
  await expect(form.getByRole("alert")).toContainText("weather is no variable");
  await form.getByLabel("Template").fill("Mind the heat. {{prompt}}");
  await form.getByRole("button", { name: "Save" }).click();
  await expect(page.getByText("Saved")).toBeVisible();
  const saved = { contextMode: "fat", promptTemplate: "Mind the heat. {{prompt}}" };
  expect(await server.call("GET", `/agents/${id}`)).toMatchObject(saved);
});
