import type { Page } from "@playwright/test";
import { expect, signIn, test } from "./fixtures";
import { expectAccessible, expectToLookRight } from "./looks";
import { gzippedSize, UI_DIST } from "./prebuilt";
import { everyPage, fillCompany, settled } from "./tour";

const MOST_BYTES = 250_000;
const MOST_CALLS = 8;

/** The gzipped size of the page's scripts and styles, also of those that came from the cache. */
async function loadedBytes(page: Page) {
  const files = await page.evaluate(() =>
    (performance.getEntriesByType("resource") as PerformanceResourceTiming[])
      .filter(({ name }) => /\.(js|css)$/.test(name))
      .map(({ name, encodedBodySize }) => ({ path: new URL(name).pathname, encodedBodySize })),
  );
  // Files from a folder arrive uncompressed.
  const sizes = files.map(({ path, encodedBodySize }) => (UI_DIST ? gzippedSize(UI_DIST, path) : encodedBodySize));
  expect(files.filter(({ path }) => path.includes("slot-frame"))).toEqual([]);
  expect(Math.min(...sizes)).toBeGreaterThan(0);
  return sizes.reduce((total, size) => total + size);
}

// In two parts, so that both workers share the longest test.
for (const part of [1, 2]) {
  test(`every page is small, makes few calls, fits, and has no serious axe finding (${part} of 2)`, async ({
    page,
    server,
    acme,
  }) => {
    test.slow();
    const paths = everyPage(await fillCompany(server, acme)).filter((_, at) => at % 2 === part - 1);
    const figures = [];
    for (const path of paths) {
      const calls: string[] = [];
      page.on("request", (request) => request.url().includes("/api/") && calls.push(request.url()));
      await page.goto(path);
      await settled(page);
      await expectToLookRight(page, path, "dark", 390);
      await expectToLookRight(page, path, "light", 1280);
      page.removeAllListeners("request");
      const bytes = await loadedBytes(page);
      expect.soft(bytes, `bytes of ${path}`).toBeLessThanOrEqual(MOST_BYTES);
      expect.soft(calls.length, `calls of ${path}: ${calls.join(" ")}`).toBeLessThanOrEqual(MOST_CALLS);
      figures.push({ path, bytes, calls: calls.length });
    }
    if (process.env.FIGURES) console.table(figures);
  });
}

test("the first-run pages and the layers over a page have no serious axe finding", async ({ page, server }) => {
  await page.goto(await server.signInLink());
  await expect(page.getByLabel("New password")).toBeVisible();
  await expectAccessible(page, "the password step");
  await signIn(page, server);
  await server.call("POST", "/companies", { name: "Acme" });

  await page.goto("/ACM/agents");
  const layers = {
    palette: () => page.keyboard.press("Control+k"),
    shortcuts: () => page.keyboard.press("Shift+?"),
    "new issue": () => page.keyboard.press("c"),
    "new agent": () => page.getByRole("button", { name: "Hire an agent" }).click(),
    picker: () => page.getByRole("button", { name: "Acme" }).click(),
  };
  for (const [name, open] of Object.entries(layers)) {
    await settled(page);
    await open();
    await expect(page.getByRole("dialog")).toBeVisible();
    await expectAccessible(page, name);
    await page.keyboard.press("Escape");
    await expect(page.getByRole("dialog")).toBeHidden();
  }
});

test("the web app can be installed", async ({ page, context, acme }) => {
  await page.goto(`/${acme.prefix}`);
  await settled(page);
  const browser = await context.newCDPSession(page);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  // A test's browser is always a private one.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
});
