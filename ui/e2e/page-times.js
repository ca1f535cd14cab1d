// Prints how many seconds each page takes to show its content, for bench/operations.py.
// Usage: node page-times.js CHROMIUM ORIGIN TOKEN PATH...
import console from "node:console";
import process from "node:process";
import { chromium } from "@playwright/test";

const LOADS = 7;
const [executablePath, baseURL, token, ...paths] = process.argv.slice(2);
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ baseURL, extraHTTPHeaders: { Authorization: `Bearer ${token}` } });

/** The time from the start of the navigation, once there is a heading and nothing is loading. */
function shownAt() {
  const { document, performance } = globalThis;
  return document.querySelector("main h1") && !document.querySelector("[aria-label=Loading]") && performance.now();
}

const times = {};
for (const path of paths) {
  times[path] = [];
  for (let load = 0; load < LOADS; load++) {
    await page.goto(path, { waitUntil: "commit" });
    times[path].push((await (await page.waitForFunction(shownAt)).jsonValue()) / 1000);
  }
}
console.log(JSON.stringify(times));
await browser.close();
