import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { expect, pick, test } from "./fixtures";

test("a webhook is added, tested, retried after a failure, and links to the issue", async ({ page, acme }) => {
  const accepted: { type: string; data: { url: string } }[] = [];
  let isUp = true;
  const receiver = createServer((request, response) => {
    void json(request).then((message) => {
      if (isUp) accepted.push(message as (typeof accepted)[number]);
      response.writeHead(isUp ? 200 : 503, { "Retry-After": "600" }).end();
    });
  });
  await once(receiver.listen(0, "127.0.0.1").unref(), "listening");

  await page.goto("/ACM/settings?tab=notifications");
  await page.getByRole("button", { name: "New destination" }).click();
  await page.getByLabel("Name", { exact: true }).fill("Ops");
  await page.getByLabel("Kind").selectOption("Webhook");
  await page.getByLabel("URL").fill(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}/hook`);
  await page.getByRole("button", { name: "Choose events" }).click();
  await pick(page, "Issue created");
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Save destination" }).click();
  await expect(page.getByRole("dialog")).toContainText("whsec_");
  await page.getByRole("button", { name: "Done" }).click();

  const ops = page.getByRole("article", { name: "Ops" });
  await ops.getByRole("button", { name: "Send a test" }).click();
  await expect(page.getByText("The test was delivered")).toBeVisible();

  isUp = false;
  await acme.addIssue("Forge an anvil");
  await expect(ops).toContainText("503 Service Unavailable");
  isUp = true;
  await ops.getByRole("button", { name: "Retry now" }).click();
  await ops.getByRole("button", { name: "History" }).click();
  await expect(page.getByRole("article", { name: "Forge an anvil" })).toContainText(/2 attempts.*Delivered/);

  expect(accepted.map(({ type }) => type)).toEqual(["destination.tested", "issue.created"]);
  await page.goto(accepted[1]?.data.url ?? "");
  await expect(page).toHaveTitle(/^ACM-1/);
  receiver.close();
});
