import { AxeBuilder } from "@axe-core/playwright";
import type { Page } from "@playwright/test";
import { expect, signIn, test } from "./fixtures";
import { UI_DIST } from "./prebuilt";
import { everyPage, fillCompany, settled } from "./tour";

const MOST_BYTES = 250_000;
const MOST_CALLS = 8;

async function expectAccessible(page: Page, what: string) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(found, what).toEqual([]);
}

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 390],
] as const) {
  test.describe(`in the ${colorScheme} theme, ${width} px wide`, () => {
    test.use({ colorScheme, viewport: { width, height: 800 }, reducedMotion: "reduce" });

    test("every page fits, and has no serious axe finding", async ({ page, server, acme }) => {
      test.slow();
      for (const path of everyPage(await fillCompany(server, acme))) {
        await page.goto(path);
        await settled(page);
        await expectAccessible(page, path);
        const overflow = await page
          .getByRole("main")
          .evaluate((main) =>
            Math.max(
              ...[document.documentElement, main, ...main.querySelectorAll(":scope > [tabindex]")].map(
                (box) => box.scrollWidth - box.clientWidth,
              ),
            ),
          );
        expect.soft(overflow, `${path} scrolls sideways`).toBe(0);
      }
    });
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

test("every page stays within its size and its number of calls", async ({ page, server, acme }) => {
  test.slow();
  const figures = [];
  for (const path of everyPage(await fillCompany(server, acme))) {
    const calls: string[] = [];
    page.on("request", (request) => request.url().includes("/api/") && calls.push(request.url()));
    await page.goto(path);
    await settled(page);
    page.removeAllListeners("request");
    // The compressed size, also of a file that came from the cache.
    const sizes = await page.evaluate(() =>
      performance
        .getEntriesByType("resource")
        .map((entry) => (/\.(js|css)$/.test(entry.name) ? (entry as PerformanceResourceTiming).encodedBodySize : 0)),
    );
    const bytes = sizes.reduce((total, size) => total + size);
    // Files from a folder arrive uncompressed.
    if (!UI_DIST) {
      expect.soft(bytes, `bytes of ${path}`).toBeGreaterThan(0);
      expect.soft(bytes, `bytes of ${path}`).toBeLessThanOrEqual(MOST_BYTES);
    }
    expect.soft(calls.length, `calls of ${path}: ${calls.join(" ")}`).toBeLessThanOrEqual(MOST_CALLS);
    figures.push({ path, bytes, calls: calls.length });
  }
  if (process.env.FIGURES) console.table(figures);
});

test("the web app can be installed", async ({ page, context, acme }) => {
  await page.goto(`/${acme.prefix}`);
  await settled(page);
  const browser = await context.newCDPSession(page);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  // A test's browser is always a private one.
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
});
