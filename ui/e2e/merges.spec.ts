import { execFileSync } from "node:child_process";
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import { expectToLookRight } from "./looks";
import type { Server } from "./server";

const CHECK = `read -r bell < bell.txt; printf '\\033[1mThe bell is %s\\033[0m\\n' "$bell"; [ "$bell" != cracked ]`;

/** The operator's repository, with one commit on `trunk`. */
function makeRepository(server: Server) {
  const path = join(server.folder, "forge");
  const env = { PATH: process.env.PATH, HOME: server.folder };
  const git = (...words: string[]) => execFileSync("git", words, { cwd: path, env, encoding: "utf8" }).trim();
  mkdirSync(path);
  writeFileSync(join(path, "README.md"), "A forge.\n");
  git("init", "--initial-branch=trunk");
  git("add", ".");
  git("-c", "user.name=Operator", "-c", "user.email=operator@example.com", "commit", "-m", "Begin");
  return { path, git };
}

async function expectToFit(page: Page, what: string) {
  await expectToLookRight(page, what, "dark", 390);
  await expectToLookRight(page, what, "light", 1280);
}

test("work fails its check, is mended, is approved by its diff, and lands", async ({ page, server, acme }) => {
  test.slow();
  const { path, git } = makeRepository(server);
  const smith = await acme.addAgent("Smith", "code");
  const project = await acme.add("projects", { name: "The forge", workerAgentIds: [smith.id] });

  await page.goto(`/ACM/projects/${project.id}`);
  await page.getByRole("link", { name: "Set one" }).click();
  await page.getByLabel("Repository", { exact: true }).fill(server.folder);
  await page.getByLabel("Check command").fill(CHECK);
  await page.getByLabel("When work passes").selectOption("approve");
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("alert")).toContainText("must be a git repository");
  await page.getByLabel("Repository", { exact: true }).fill(path);
  await page.getByRole("button", { name: "Save" }).click();
  await expect(page.getByLabel("Target branch")).toHaveValue("trunk");

  await page.getByRole("button", { name: "Merges" }).click();
  await page.getByRole("button", { name: "New issue" }).click();
  await page.getByLabel("Title").fill("Cast a bell");
  await expect(page.getByRole("dialog").getByRole("button", { name: "The forge" })).toBeVisible();
  await page.getByRole("dialog").getByRole("button", { name: "Backlog" }).click();
  await page.getByRole("option", { name: "Todo" }).click();
  await page.getByRole("button", { name: "Create issue" }).click();
  const history = page.getByRole("region", { name: "History" }).getByRole("article");
  await history.filter({ hasText: "Check failed" }).getByRole("button", { name: "Check output" }).click();
  await expect(page.getByRole("dialog").locator("samp")).toHaveText("The bell is cracked");
  await page.keyboard.press("Escape");

  await page.getByRole("region", { name: "Merge queue" }).getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("dialog").getByRole("insertion")).toHaveText("+<b>bronze</b> <U+202E>eulg");
  await expect(page.getByRole("dialog")).toContainText("The check passed");
  expect(git("log", "--format=%s", "trunk")).toBe("Begin");
  await page.getByRole("dialog").getByRole("button", { name: "Approve" }).click();
  await expect(history).toHaveText([/^Landed/, /^Check failed/]);
  expect(git("log", "--format=%s", "trunk").split("\n")).toEqual(["Mend the crack", "Cast the bell", "Begin"]);
  expect(git("ls-tree", "-r", "--name-only", "trunk").split("\n")).toEqual(["README.md", "bell.txt"]);

  const figures = ["1", "50%", "1.00", "$1.20", "0", "1", "0"];
  await expect(page.getByRole("cell")).toHaveText(["Smith", ...figures]);
  await page.getByRole("button", { name: "By model" }).click();
  await expect(page.getByRole("cell")).toHaveText([/^(test|process)$/, ...figures]);
  await expectToFit(page, "the merges");

  await page.getByRole("button", { name: "Notes" }).click();
  await expect(page.getByRole("article")).toHaveText([/^Bells crack when they cool fast\.TrapSmith/]);

  await page.goto("/ACM/issues/ACM-1");
  await page.getByRole("button", { name: "Changes" }).click();
  const commits = page.getByRole("region", { name: "Commits" });
  await expect(commits).toContainText(`On trunk${git("rev-parse", "--short=8", "trunk")}Mend the crack`);
  await expect(page.getByRole("region", { name: "Diff" })).toContainText("1 file+1−0bell.txt");
  await expectToFit(page, "an issue's changes");
});

test("a merge that is held up is found from Home, and retried", async ({ page, server, acme }) => {
  const { path } = makeRepository(server);
  const smith = await acme.addAgent("Smith", "code");
  const project = await acme.add("projects", { name: "The forge", workspace: { cwd: path, mergePolicy: "approve" } });
  await acme.addIssue("Cast a bell", { projectId: project.id, assigneeAgentId: smith.id });

  await page.goto("/ACM");
  await page.getByRole("button", { name: "Review" }).click();
  await expect(page.getByRole("dialog")).toContainText("No check was run.");
  renameSync(path, `${path}.away`);
  await page.getByRole("dialog").getByRole("button", { name: "Approve" }).click();
  await page.getByRole("article", { name: "ACM-1 Cast a bell" }).getByRole("link", { name: "Open" }).click();

  const attempt = page.getByRole("article", { name: "Attempt 1" });
  await expect(attempt).toContainText("Held up");
  renameSync(`${path}.away`, path);
  await attempt.getByRole("button", { name: "Retry now" }).click();
  await expect(attempt).toContainText("Landed");
  await expect(page.getByRole("button", { name: "Status: Done" })).toBeVisible();
});
