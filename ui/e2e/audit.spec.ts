import { expect, test } from "./fixtures";

test("a snapshot is downloaded and imported, and the last good backup is shown", async ({ page, acme }) => {
  await acme.addIssue("Forge an anvil");
  await page.goto("/ACM/settings?tab=backups");
  await page.getByRole("button", { name: "Back up now" }).click();
  await expect(page.getByText("The last good one")).toBeVisible();

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download this company" }).click();
  await page.getByRole("button", { name: "Import a snapshot" }).click();
  await page.getByLabel("Snapshot", { exact: true }).setInputFiles(await (await download).path());
  await page.getByRole("button", { name: "Import", exact: true }).click();
  await page.getByRole("button", { name: "Open it" }).click();
  await expect(page).toHaveURL("/ACMA");
  expect((await acme.issue("ACMA-1")).title).toBe("Forge an anvil");
});

test("the activity shows a past state, erases a secret, and still verifies", async ({ page, server, acme }) => {
  const issue = await acme.addIssue("Forge an anvil", { description: "The key is sk-pasted-here" });
  await server.call("PATCH", `/issues/${issue.id}`, { title: "Forge a hammer" });
  await page.goto(`/ACM/activity?issue=${issue.id}`);
  await page.getByRole("button", { name: "Erase a secret" }).click();
  await page.getByLabel("The text").fill("sk-pasted-here");
  await page.getByRole("button", { name: "Erase for good" }).click();

  await page.getByRole("button", { name: "Full record" }).last().click();
  await page.getByRole("button", { name: "Show it as it was then" }).click();
  await expect(page.getByRole("dialog").getByRole("definition")).toContainText([
    "Forge an anvil",
    "The key is [erased]",
  ]);
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Verify" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Verify" }).click();
  await expect(page.getByText(/All \d+ rows are sound/)).toBeVisible();
});
