import type { Locator } from "@playwright/test";
import { expect, test } from "./fixtures";

const MOST_ROWS_IN_DOCUMENT = 100;
/** Creating 10,000 issues takes a while, so the usual run makes only enough to need several pages. */
const ISSUES = process.env.FIGURES ? 10_000 : 1100;

/** Scrolls to the end, through every page that the list reads on the way. */
async function expectToReach(list: Locator, text: string) {
  await expect(async () => {
    await list.evaluate((box) => box.scrollTo({ top: box.scrollHeight }));
    await expect(list.getByText(text, { exact: true })).toBeVisible({ timeout: 200 });
  }).toPass({ intervals: [0] });
  expect(await list.getByRole("listitem").count()).toBeLessThan(MOST_ROWS_IN_DOCUMENT);
}

const FRAMES = 600;

/** In milliseconds, while the list scrolls up by 100 px a frame: the time between frames, and the work in one. */
async function frameTimes(list: Locator) {
  const browser = await list.page().context().newCDPSession(list.page());
  await browser.send("Performance.enable", { timeDomain: "threadTicks" });
  const times = await list.evaluate(async (box, frames) => {
    const nextFrame = () => new Promise(requestAnimationFrame);
    const gaps = [];
    for (let last = await nextFrame(); gaps.length < frames;) {
      box.scrollBy({ top: -100 });
      const now = await nextFrame();
      gaps.push(Math.round(now - last));
      last = now;
    }
    gaps.sort((a, b) => a - b);
    return { median: gaps[frames / 2], p95: gaps[frames * 0.95], worst: gaps.at(-1) };
  }, FRAMES);
  const { metrics } = await browser.send("Performance.getMetrics");
  await browser.detach();
  const seconds = metrics.find(({ name }) => name === "TaskDuration")!.value;
  return { ...times, mainThread: Number(((seconds * 1000) / FRAMES).toFixed(1)) };
}

test("a long issue list scrolls to its end with few rows in the document", async ({ page, acme }) => {
  test.slow();
  await acme.addIssue("The last one", { priority: "low" });
  const batch = Array.from({ length: 50 }, (_, at) => `Issue ${at}`);
  for (let made = 0; made < ISSUES; made += batch.length) await Promise.all(batch.map((title) => acme.addIssue(title)));
  await page.goto("/ACM/issues");
  const list = page.getByRole("region", { name: "Issues" });
  await expectToReach(list, "The last one");
  if (!process.env.FIGURES) return;
  const atRest = await frameTimes(list);
  const changes = setInterval(() => void acme.addIssue("One more"), 1000);
  console.table({ atRest, withAChangeEachSecond: await frameTimes(list).finally(() => clearInterval(changes)) });
});

test("a transcript of 10,000 lines scrolls to its end with few rows in the document", async ({ page, acme }) => {
  await acme.addIssue("Count", { assigneeAgentId: (await acme.addAgent("Smith", "print")).id });
  await page.goto("/ACM/runs");
  await page.getByRole("link", { name: "Finished" }).click();
  const list = page.getByRole("region", { name: "Transcript" });
  await expectToReach(list, "Line 10000");
  if (process.env.FIGURES) console.table({ transcript: await frameTimes(list) });
});

test("a transcript is whole when the server ends a page at its size limit", async ({ page, acme }) => {
  await acme.addIssue("Ramble", { assigneeAgentId: (await acme.addAgent("Smith", "flood")).id });
  await page.goto("/ACM/runs");
  await page.getByRole("link", { name: "Finished" }).click();
  await expectToReach(page.getByRole("region", { name: "Transcript" }), "The last line");
});
