import type { Company } from "../src/api/types";
import { expect, PASSWORD, scripted, signIn, test } from "./fixtures";

test("a newcomer goes from the printed link to a finished issue", async ({ page, server }) => {
  await page.goto(await server.signInLink());
  await page.getByLabel("New password").fill(PASSWORD);
  await page.getByLabel("Repeat it").fill(PASSWORD);
  await page.getByRole("button", { name: "Set password" }).click();

  await page.getByLabel("Company name").fill("Acme");
  await page.getByLabel("Goal").fill("Sell better anvils");
  await page.getByRole("button", { name: "Next" }).click();

  await expect(page.getByText("No agent CLI was found")).toBeVisible();
  const { command, args } = scripted("finish");
  await page.getByLabel("Command", { exact: true }).fill("no-such-program");
  await page.getByRole("button", { name: "Test these settings" }).click();
  await expect(page.getByRole("alert")).toContainText("was not found");
  await page.getByLabel("Command", { exact: true }).fill(command);
  await page.getByLabel("Arguments").fill(args.join("\n"));
  await page.getByRole("button", { name: "Test these settings" }).click();
  await expect(page.getByText(`Found ${command}`)).toBeVisible();
  await page.getByRole("button", { name: "Start the company" }).click();

  await expect(page.getByRole("button", { name: "Status: Done" })).toBeVisible();
  await expect(page.getByRole("button", { name: "Goal: Sell better anvils" })).toBeVisible();
  await expect(page.locator("strong")).toHaveText("no surprises");
  await page.getByRole("link", { name: "The issue was assigned" }).click();
  await expect(page.getByRole("region", { name: "Transcript" })).toContainText("Reading the issue");

  await page.getByRole("link", { name: "Home" }).click();
  await expect(page.getByRole("region", { name: "In the last day" })).toContainText("ACM-1");
});

test("an agent CLI that the server finds is offered first, with its models", async ({ page, server }) => {
  // The test's server has no CLI on its PATH, so its answer is replaced. Nothing is run.
  await page.route("**/adapter-detections", (route) =>
    route.fulfill({ json: [{ type: "claude_local", label: "Claude Code", version: "2.1.0" }] }),
  );
  await signIn(page, server);
  await page.goto("/");
  await page.getByLabel("Company name").fill("Acme");
  await page.getByLabel("Goal").fill("Sell better anvils");
  await page.getByRole("button", { name: "Next" }).click();
  await expect(page.getByText("Found Claude Code 2.1.0")).toBeVisible();
  await page.getByLabel("Model").selectOption("claude-haiku-4-5");
  await page.getByLabel("First issue").clear();
  await page.getByRole("button", { name: "Start the company" }).click();

  await expect(page).toHaveURL("/ACM");
  const [company] = await server.call<Company[]>("GET", "/companies");
  expect(await server.call("GET", `/companies/${company?.id}/agents`)).toMatchObject([
    { role: "ceo", adapterType: "claude_local", adapterConfig: { model: "claude-haiku-4-5" } },
  ]);
});

test("signing in returns to the page that was asked for, and to nothing but a page", async ({ page, acme }) => {
  await acme.addIssue("Forge an anvil");
  await page.goto("/ACM/settings?tab=account");
  // The reply waits until one of the page's reloads has been refused.
  await page.route("**/auth/sign-out", async (route) => {
    const refusal = page.waitForResponse((reply) => reply.status() === 401);
    const response = await route.fetch();
    await acme.addIssue("Sweep the floor");
    await (await refusal).finished();
    await route.fulfill({ response });
  });
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL("/sign-in");

  await page.goto("/ACM/issues/ACM-1");
  await page.getByLabel("Password").fill("not the password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toBeVisible();
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { name: "Forge an anvil" })).toBeVisible();

  await page.goto(`/sign-in?next=${encodeURIComponent("javascript:alert(1)")}`);
  await page.getByLabel("Password").fill(PASSWORD);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/ACM");
});
