import type { RunMessage } from "../src/api/types";
import { expect, pick, test } from "./fixtures";

test("two tabs see each other's changes, over one stream each", async ({ page, context, acme }) => {
  await acme.addIssue("Forge an anvil");
  const streams: string[] = [];
  context.on("request", (request) => request.resourceType() === "eventsource" && streams.push(request.url()));
  const other = await context.newPage();
  await page.goto("/ACM/issues/ACM-1");
  await other.goto("/ACM/issues");
  const row = other.getByRole("link", { name: "Forge an anvil" });
  await expect(row).toHaveAccessibleName(/Backlog/);

  await page.getByRole("button", { name: "Status: Backlog" }).click();
  await pick(page, "Todo");
  await expect(row).toHaveAccessibleName(/Todo/);

  await row.click();
  await other.getByRole("textbox", { name: "Comment" }).fill("Make it heavy.");
  await other.getByRole("button", { name: "Comment" }).click();
  await expect(page.getByRole("article")).toContainText("Make it heavy.");
  expect(streams).toHaveLength(2);
});

test("a lost connection is shown, keeps what was typed, and catches up", async ({ page, server, acme }) => {
  await acme.addIssue("Forge an anvil");
  await page.goto("/ACM/issues/ACM-1");
  const comment = page.getByRole("textbox", { name: "Comment" });
  await comment.fill("Words worth keeping");

  // Holds the stream back, so that the change below is certain to be missed.
  await page.route("**/events", (route) => route.abort());
  await server.stop();
  await expect(page.getByText("Connection lost")).toBeVisible();
  await page.getByRole("button", { name: "Comment" }).click();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await expect(comment).toHaveValue("Words worth keeping");

  await server.start();
  await server.call("PATCH", "/issues/ACM-1", { title: "Forge two anvils" });
  await page.unroute("**/events");
  await expect(page.getByRole("heading", { name: "Forge two anvils" })).toBeVisible();
  await expect(page.getByText("Connection lost")).toBeHidden();
  await page.reload();
  await expect(comment).toHaveValue("Words worth keeping");
});

test("a run's output streams in, and the run can be cancelled and retried", async ({ page, acme }) => {
  await acme.addIssue("Watch the forge", { assigneeAgentId: (await acme.addAgent("Smith", "wait")).id });
  await page.goto("/ACM/issues/ACM-1");
  await page.getByRole("link", { name: "Watch", exact: true }).click();
  const lines = page.getByText("Still working");
  await expect(lines.first()).toBeVisible();
  const rowCount = async () => Number(await page.getByRole("listitem").first().getAttribute("aria-setsize"));
  await expect.poll(rowCount).toBeGreaterThan((await rowCount()) + 2);

  const cancelled = page.url();
  await page.getByRole("button", { name: "Cancel run" }).click();
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page).not.toHaveURL(cancelled);
  await expect(page.getByText("Running", { exact: true })).toBeVisible();
});

test("a transcript folds each tool call together with its result", async ({ page, acme }) => {
  await acme.addIssue("Forge an anvil", { assigneeAgentId: (await acme.addAgent("Smith", "finish")).id });
  // A `process` agent prints only plain output, so the typed messages are put in on their way to the page.
  const messages: RunMessage[] = [
    { type: "tool_call", id: "a", name: "Bash", input: { command: "ls forge" } },
    { type: "tool_call", id: "b", name: "Read", input: { path: "recipe.md" } },
    { type: "tool_result", id: "b", output: "No such file", isError: true },
    { type: "tool_result", id: "a", output: "anvil.stl", isError: false },
    { type: "log", stream: "stdout", chunk: "half a " },
    { type: "log", stream: "stdout", chunk: "line\n" },
    { type: "text", text: "It is **done**." },
  ];
  await page.route("**/heartbeat-runs/*/events*", (route) => {
    const after = Number(new URL(route.request().url()).searchParams.get("afterSeq"));
    return route.fulfill({ json: messages.map((payload, at) => ({ seq: at + 1, payload })).slice(after) });
  });
  await page.goto("/ACM/runs");
  await page.getByRole("link", { name: "Finished" }).click();

  const rows = page.getByRole("region", { name: "Transcript" }).getByRole("listitem");
  await expect(rows).toHaveText(["Bashls forge", "Readrecipe.mdFailed", "half a line", "It is done."]);
  await page.getByRole("button", { name: "Bash" }).click();
  await expect(rows.first()).toContainText("anvil.stl");
});

test("a failed run says why", async ({ page, acme }) => {
  await page.goto(`/ACM/agents/${(await acme.addAgent("Smith", "fail")).id}`);
  await page.getByRole("button", { name: "Run now" }).click();
  await expect(page.getByRole("alert")).toContainText("The disk is on fire");
  await expect(page.getByText("exit code 3", { exact: true })).toBeVisible();
});
