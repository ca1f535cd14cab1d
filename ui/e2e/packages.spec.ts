import { fileURLToPath } from "node:url";
import type { Company, Issue } from "../src/api/types";
import { expect, scripted, signIn, test } from "./fixtures";

const ORCHARD = fileURLToPath(new URL("../../server/tests/packages/orchard", import.meta.url));

test("a newcomer takes a starter, picks how it runs, and starts it", async ({ page, server }) => {
  await signIn(page, server);
  await page.goto("/");
  await page.getByRole("link", { name: "Personal Assistant" }).click();

  await expect(page.getByText("No agent CLI was found")).toBeVisible();
  const { command, args } = scripted("finish");
  await page.getByText("Its settings").click();
  await page.getByLabel("Command", { exact: true }).fill(command);
  await page.getByLabel("Arguments").fill(args.join("\n"));
  await expect(page.getByRole("article", { name: "Assistant" })).toContainText("agent.js finish");
  await page.getByLabel("Company name").fill("Helpers");
  await page.getByRole("button", { name: "Import" }).click();

  await expect(page).toHaveURL("/HEL");
  const status = async () => (await server.call<Issue>("GET", "/issues/HEL-1")).status;
  await expect(page.getByRole("article", { name: "An import waits to be started" })).toBeVisible();
  expect(await status()).toBe("todo");
  await page.getByRole("button", { name: "Start them" }).click();
  await expect.poll(status).toBe("done");
});

test("a folder goes into a company through its gate, and asks for its secrets", async ({ page, acme }) => {
  await page.goto(`/${acme.prefix}/settings?tab=package`);
  await page.getByRole("button", { name: "Folder" }).click();
  await page.getByLabel("The folder with COMPANY.md").setInputFiles(ORCHARD);
  await page.getByRole("button", { name: "Preview" }).click();

  const boss = page.getByRole("article", { name: "Boss" });
  await expect(boss).toContainText("Needs approval");
  await expect(boss).toContainText("sh -c");
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText("juggling");
  await page.getByText("Give the secrets").click();
  await page.getByLabel("WEATHER_KEY").fill("fine and dry");
  await page.getByRole("button", { name: "Import" }).click();

  await expect(page.getByRole("article", { name: "Hire: Boss" })).toBeVisible();
  const missing = page.getByRole("article", { name: /^The secret/ });
  await expect(missing).toContainText("SHOP_TOKEN");
  await missing.getByRole("button", { name: "Give a value" }).click();
  await page.getByLabel("Value", { exact: true }).fill("open sesame");
  await page.getByRole("button", { name: "Save secret" }).click();
  await expect(missing).toHaveCount(0);
});

test("an exported zip says what it left out, and founds another company", async ({ page, server, acme }) => {
  await acme.add("agents", { name: "Smith", adapterConfig: { command: "forge", env: { TOKEN: "open sesame" } } });
  await acme.addIssue("Forge an anvil");
  await page.goto("/ACM/settings?tab=package");
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download a zip" }).click();
  await expect(page.getByRole("list", { name: "Warnings" })).toContainText("TOKEN is left out");
  expect((await download).suggestedFilename()).toBe("acme.zip");

  await page.goto("/import");
  const archive = page.getByLabel("A zip or tar.gz file");
  await archive.setInputFiles({ name: "a.zip", mimeType: "application/zip", buffer: Buffer.from("PK, cut off") });
  await page.getByRole("button", { name: "Preview" }).click();
  await expect(page.getByRole("alert")).toContainText("cut off");
  await page.getByRole("button", { name: "Back" }).click();
  await archive.setInputFiles(await (await download).path());
  await page.getByRole("button", { name: "Preview" }).click();
  await page.getByRole("button", { name: "Import" }).click();

  await expect(page).toHaveURL("/ACMA");
  expect(await server.call<Company[]>("GET", "/companies")).toMatchObject([{ name: "Acme" }, { name: "Acme (2)" }]);
  expect(await server.call("GET", "/issues/ACMA-1")).toMatchObject({ title: "Forge an anvil" });
});
