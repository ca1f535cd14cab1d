import { expect, newVisitor, PASSWORD, pick, test } from "./fixtures";

test("a second person is mentioned, and answers an agent's question in the thread", async ({
  page,
  browser,
  server,
  acme,
}) => {
  const { url } = await acme.add<{ url: string }>("invitations", { role: "member" });
  const guest = await newVisitor(browser, server);
  await guest.goto(url);
  await guest.getByLabel("Your name").fill("Pat");
  await guest.getByLabel("Email").fill("pat@example.com");
  await guest.getByLabel("Password").fill(PASSWORD);
  await guest.getByRole("button", { name: "Join" }).click();
  await expect(guest.getByRole("link", { name: "Inbox" })).toBeVisible();

  const { identifier } = await acme.addIssue("Cast a bell");
  await page.goto(`/ACM/issues/${identifier}`);
  await page.getByRole("textbox", { name: "Comment" }).pressSequentially("Help the smith, @Pa");
  await pick(page, "Pat");
  await page.getByRole("button", { name: "Comment" }).click();
  await guest.getByRole("link", { name: "Inbox 1" }).click();
  await guest.getByRole("link", { name: /Cast a bell.*mentioned you/ }).click();

  const smith = await acme.addAgent("Smith", "ask");
  await server.call("PATCH", `/issues/${identifier}`, { assigneeAgentId: smith.id, status: "todo" });
  const question = guest.getByRole("article", { name: "Question" });
  await question.getByRole("button", { name: "Answer" }).click();
  await expect(question.getByRole("alert")).toContainText("Which metal?");
  await question.getByRole("radio", { name: "Bronze" }).check();
  await question.getByRole("button", { name: "Answer" }).click();
  await expect(page.getByRole("article").filter({ hasText: /^Pat.*Bronze/s })).toBeVisible();
  await expect(page.getByRole("button", { name: "Status: Done" })).toBeVisible();
});

test("suggested tasks are accepted, and a confirmation declined, from the attention list", async ({
  page,
  server,
  acme,
}) => {
  const key = await acme.keyOf(await acme.addAgent("Smith", "wait"));
  const issue = await acme.addIssue("Cast a bell");
  const ask = (kind: string, payload: object) =>
    server.call("POST", `/issues/${issue.id}/interactions`, { kind, payload }, key);
  await ask("suggest_tasks", { tasks: ["Make a mould", "Buy gold"].map((title) => ({ clientKey: title, title })) });
  await ask("request_confirmation", { prompt: "Melt the <b>old</b> bell?", rejectRequiresReason: true });
  await page.goto("/ACM");
  const answer = (name: string) => page.getByRole("article", { name }).getByRole("button", { name: "Answer" }).click();

  await answer("Suggested tasks");
  await page.getByLabel("Buy gold").uncheck();
  await page.getByRole("button", { name: "Create 1 issue" }).click();
  await answer("Melt the <b>old</b> bell?");
  await page.getByRole("button", { name: "Decline" }).click();
  await page.getByLabel("Reason").fill("It is a monument.");
  await page.getByRole("button", { name: "Decline" }).click();
  await expect(page.getByText("Nothing needs you.")).toBeVisible();

  expect(await acme.issue("ACM-2")).toMatchObject({ title: "Make a mould", parentId: issue.id });
  await page.goto("/ACM/issues/ACM-1");
  await expect(page.getByText("It is a monument.")).toBeVisible();
});

test("work in a reviewed project is sent back, and then approved", async ({ page, acme }) => {
  const smith = await acme.addAgent("Smith", "finish");
  await page.goto("/ACM/goals");
  await page.getByRole("button", { name: "Project", exact: true }).click();
  await page.getByLabel("Name").fill("Bells");
  await page.getByRole("button", { name: /^Reviewers of its issues/ }).click();
  await pick(page, "Owner");
  await page.keyboard.press("Escape");
  const saved = page.waitForResponse((response) => response.request().method() === "POST");
  await page.getByRole("button", { name: "Save project" }).click();
  const project = (await (await saved).json()) as { id: string };
  await acme.addIssue("Cast a bell", { projectId: project.id, assigneeAgentId: smith.id });

  await page.goto("/ACM");
  await page.getByRole("button", { name: "Send back" }).click();
  await page.getByLabel("What must change").fill("It is cracked.");
  await page.getByRole("dialog").getByRole("button", { name: "Send back" }).click();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await page.goto("/ACM/issues/ACM-1");
  await expect(page.getByRole("button", { name: "Reviewers: Owner" })).toBeVisible();
  await expect(page.getByText("no surprises")).toHaveCount(2);
  await page.getByRole("button", { name: "Approve" }).click();
  await expect(page.getByRole("button", { name: "Status: Done" })).toBeVisible();
});

test("a squad is made, and an issue assigned to it goes to its leader", async ({ page, acme }) => {
  const chief = await acme.addAgent("Chief", "wait");
  await acme.addAgent("Smith", "wait");
  await acme.addIssue("Cast a bell");
  await page.goto("/ACM/squads");
  await page.getByRole("button", { name: "New squad" }).click();
  await page.getByLabel("Name").fill("Foundry");
  await page.getByLabel("Leader").selectOption("Chief");
  await page.getByRole("button", { name: /^Members/ }).click();
  await pick(page, "Smith");
  await pick(page, "Owner");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Save squad" }).click();
  await expect(page.getByRole("article", { name: "Foundry" })).toContainText("Smith, Owner");

  await page.goto("/ACM/issues/ACM-1");
  await page.getByRole("button", { name: "Assignee" }).click();
  await pick(page, "Foundry");
  await expect(page.getByRole("button", { name: "Assignee: Foundry" })).toBeVisible();
  await expect.poll(async () => (await acme.issue("ACM-1")).assigneeAgentId).toBe(chief.id);
});

test("a rough sentence becomes an issue, and the chat goes on with streamed replies", async ({ page, acme }) => {
  await acme.addAgent("Smith", "chat");
  await page.goto("/ACM/issues");
  await page.getByRole("button", { name: "New issue" }).first().click();
  await page.getByLabel("Title").fill("bellows leak");
  await page.getByRole("button", { name: "Have an agent write it" }).click();
  await pick(page, "Smith");
  const messages = page.getByRole("log", { name: "Messages" });
  await expect(messages.getByRole("link", { name: "Created ACM-1 Mend the bellows" })).toBeVisible();
  await expect(messages.locator("strong")).toHaveText("bellows leak");

  await page.getByRole("textbox", { name: "Message" }).fill("Think hard");
  await page.getByRole("button", { name: "Send" }).click();
  await expect(page.getByRole("article", { name: "Reply in progress" })).toContainText("Still working");
  await page.getByRole("button", { name: "Stop" }).click();
  await expect(messages).toContainText("The reply was stopped.");

  await page.getByRole("button", { name: "Delete this chat" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
  await expect(page.getByText("No chats yet.")).toBeVisible();
});
