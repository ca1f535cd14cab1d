import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

export async function expectAccessible(page: Page, what: string) {
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ resultTypes: ["violations"] })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  const found = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
  expect.soft(found, what).toEqual([]);
}

export async function expectToLookRight(page: Page, path: string, colorScheme: "light" | "dark", width: number) {
  await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
  await page.setViewportSize({ width, height: 800 });
  const what = `${path}, ${colorScheme} at ${width} px`;
  await expectAccessible(page, what);
  const overflow = await page.getByRole("main").evaluate((main) => {
    const boxes = [document.documentElement, main, ...main.querySelectorAll(":scope > [tabindex]")];
    return Math.max(...boxes.map((box) => box.scrollWidth - box.clientWidth));
  });
  expect.soft(overflow, `${what} scrolls sideways`).toBe(0);
}
