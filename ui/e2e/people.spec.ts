import { expect, newVisitor, PASSWORD, pick, test } from "./fixtures";

test("a second person is invited, is given an issue, and finds it in their inbox", async ({
  page,
  browser,
  server,
  acme,
}) => {
  const issue = await acme.addIssue("Choose a supplier");
  await page.goto("/ACM/settings?tab=people");
  await page.getByRole("button", { name: "Invite someone" }).click();
  await page.getByRole("button", { name: "Create link" }).click();
  const link = await page.getByRole("dialog").locator(".code-block").innerText();
  await page.getByRole("button", { name: "Done" }).click();

  const guest = await newVisitor(browser, server);
  await guest.goto(link);
  await expect(guest.getByRole("heading", { name: "Join Acme" })).toBeVisible();
  await guest.getByLabel("Your name").fill("Pat");
  await guest.getByLabel("Email").fill("pat@example.com");
  await guest.getByLabel("Password").fill(PASSWORD);
  await guest.getByRole("button", { name: "Join" }).click();
  await expect(page.getByLabel("Role of Pat")).toHaveValue("member");

  await page.goto(`/ACM/issues/${issue.identifier}`);
  await page.getByRole("button", { name: "Assignee" }).click();
  await pick(page, "Pat");
  await guest.getByRole("link", { name: "Inbox 1" }).click();
  await guest.getByRole("link", { name: /Choose a supplier.*Owner assigned it to you/ }).click();
  await expect(guest.getByRole("link", { name: "Inbox", exact: true })).toBeVisible();
  await expect(guest.getByRole("button", { name: "Mute" })).toBeVisible();
  await expect(guest.getByRole("button", { name: "Delete" })).toHaveCount(0);
});
