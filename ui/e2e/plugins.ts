import { execFile } from "node:child_process";
import { cp, rm, symlink } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { promisify } from "node:util";
import { expect, type FrameLocator, type Locator, type Page } from "@playwright/test";
import type { Plugin } from "../src/api/types";
import type { Acme } from "./fixtures";
import type { Server } from "./server";
import { settled } from "./tour";

/** Runs a plugin's own build. The dashboard's packages, the SDK among them, stand in for `npm install`. */
export async function build(folder: string) {
  const packages = join(folder, "node_modules");
  await symlink(resolve("node_modules"), packages);
  await promisify(execFile)("npm", ["run", "build"], { cwd: folder });
  await rm(packages);
  return folder;
}

/** A copy of a plugin's source, which goes when the server does. */
export async function copyOf(source: string, server: Server) {
  const copy = join(server.folder, basename(source));
  await cp(source, copy, { recursive: true, filter: (path) => basename(path) !== "node_modules" });
  return copy;
}

/** Installs and accepts a plugin, and enables it for the company. */
export async function addPlugin(folder: string, server: Server, acme: Acme) {
  const { id, request } = await server.call<Plugin>("POST", "/plugins/install", {
    packageName: folder,
    isLocalPath: true,
  });
  await server.call("POST", `/plugins/${id}/accept`, { digest: request?.digest });
  await acme.add(`plugins/${id}/enable`, {});
}

/** The inside of the frame with that title: the plugin's name, a colon, and the slot's. */
export const slotIn = (page: Page, title: string) => page.getByTitle(title, { exact: true }).contentFrame();

/**
 * Clicks something in a frame. Playwright does not notice a click that misses the frame, as one does if the frame has
 * just moved, so this waits until the page is laid out and the pointer reaches the target.
 */
export async function clickInFrame(target: Locator) {
  await target.waitFor();
  await settled(target.page());
  await expect(target.page().locator("iframe.opacity-0"), "frames that have no size yet").toHaveCount(0);
  await expect
    .poll(async () => {
      await target.hover();
      return target.evaluate((element) => element.matches(":hover"));
    })
    .toBe(true);
  await target.click();
}

/** Waits until `input` has removed the frame. Chromium may never confirm a key or a click to a frame that has gone. */
export async function endFrame(frame: FrameLocator, input: () => Promise<void>) {
  await frame.owner().waitFor({ state: "attached" });
  const gone = frame.owner().waitFor({ state: "detached" });
  await Promise.race([gone, input().then(() => gone)]);
}
