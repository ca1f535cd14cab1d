import { readFile } from "node:fs/promises";
import { expect, test } from "./fixtures";

const MARK = "document.title='owned'";

test("hostile Markdown stays inert", async ({ page, server, acme }) => {
  // The test's own server stands in for a stranger's, so that nothing leaves this machine even on a failure.
  const beacon = `${server.url}/beacon.png`;
  const hostile = [
    `<script>${MARK}</script>`,
    `<img src="${beacon}" onerror="${MARK}">`,
    `<iframe srcdoc="<script>${MARK}</script>"></iframe>`,
    `[script link](javascript:${MARK}) [cased link](JaVaScRiPt:${MARK}) [entity link](java&#x09;script:${MARK})`,
    "[data link](data:text/html;base64,PHNjcmlwdD48L3NjcmlwdD4=) [reference link][r]",
    `[r]: vbscript:${MARK}`,
    `![tracker](${beacon}) ![script image](javascript:${MARK})`,
    "**The end**",
  ].join("\n\n");
  const issue = await acme.addIssue(`<img src=x onerror="${MARK}">`, { description: hostile });
  await server.call("POST", `/issues/${issue.id}/comments`, { body: hostile });
  await acme.add("approvals", { type: "request_board_approval", payload: { summary: hostile } });
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));

  for (const [path, copies] of [
    ["/ACM/issues/ACM-1", 2],
    ["/ACM/approvals", 1],
  ] as const) {
    const response = await page.goto(path);
    expect(response?.headers()["content-security-policy"]).toContain("script-src 'self';");
    const texts = page.locator(".markdown");
    await expect(texts.locator("strong")).toHaveCount(copies);
    await expect(texts.first()).toContainText(`<script>${MARK}</script>`);
    await expect(page.getByRole("main").locator("script, iframe, img, [onerror]")).toHaveCount(0);
    await expect(texts.first().locator("a")).toHaveText(["tracker"]);
    await texts.first().getByText("script link").click();
    await expect(page).not.toHaveTitle("owned");
  }
  expect(requested).not.toContain(beacon);
});

test("Markdown that is built to exhaust the parser shows as plain text", async ({ page, server, acme }) => {
  await acme.addIssue("Forge an anvil", { description: "Iron &amp; steel" });
  const bodies = [">".repeat(20_000), "*a **a ".repeat(20_000) + "a** a* ".repeat(20_000), "[".repeat(400_000)];
  for (const body of bodies) await server.call("POST", "/issues/ACM-1/comments", { body });
  await page.goto("/ACM/issues/ACM-1");
  await expect(page.getByRole("article")).toHaveCount(bodies.length);
  await expect(page.getByText("Iron & steel")).toBeVisible();
});

test("an attached page is downloaded, and never runs", async ({ page, server, acme }) => {
  await acme.addIssue("Forge an anvil");
  await page.goto("/ACM/issues/ACM-1");
  const script = `<script>${MARK}</script>`;
  await page.locator("input[type=file]").setInputFiles([
    { name: "page.html", mimeType: "text/html", buffer: Buffer.from(script) },
    {
      name: "image.svg",
      mimeType: "image/svg+xml",
      buffer: Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg">${script}</svg>`),
    },
  ]);
  await expect(page.getByRole("link", { name: "image.svg" })).toBeVisible();

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "page.html" }).click();
  expect(await readFile(await (await download).path(), "utf8")).toBe(script);

  const attachments = await server.call<{ contentPath: string }[]>("GET", "/issues/ACM-1/attachments");
  expect(attachments).toHaveLength(2);
  for (const { contentPath } of attachments) {
    const headers = (await page.request.get(contentPath)).headers();
    expect(headers["content-security-policy"]).toContain("sandbox");
    expect(headers["x-content-type-options"]).toBe("nosniff");
  }
});

test("a name that looks like a formula stays text in the CSV", async ({ page, acme }) => {
  const agent = await acme.addAgent('=SUM(1,"2")', "finish");
  await acme.add("cost-events", { agentId: agent.id, provider: "test", model: "test", costCents: 250, inputTokens: 7 });
  await page.goto("/ACM/costs");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "CSV by agent" }).click();
  const [, row] = (await readFile(await (await download).path(), "utf8")).split("\r\n");
  expect(row).toBe(`"'=SUM(1,""2"")",2.5,7,0,0,0`);
});
