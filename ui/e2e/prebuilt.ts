import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import type { BrowserContext } from "@playwright/test";
import type { Server } from "./server";

/** A built dashboard to test in place of the one in the binary. */
export const UI_DIST = process.env.HOLDCO_UI_DIST;

const FRAME = "/plugin-frame.html";

export const gzippedSize = (folder: string, path: string) => gzipSync(readFileSync(join(folder, path))).length;

/** Answers the browser's requests for pages and their files from a folder, under the server's security policy. */
export async function serveFrom(folder: string, context: BrowserContext, server: Server) {
  const header = "content-security-policy";
  const policyOf = async (path: string) => ({ [header]: (await fetch(server.url + path)).headers.get(header) ?? "" });
  const [ofPages, ofFrames] = [await policyOf("/"), await policyOf(FRAME)];
  await context.route(
    ({ pathname }) => !pathname.startsWith("/api/"),
    (route) => {
      const { pathname } = new URL(route.request().url());
      const [file, headers] = [join(folder, pathname), pathname === FRAME ? ofFrames : ofPages];
      return route.fulfill({ headers, path: extname(file) && existsSync(file) ? file : join(folder, "index.html") });
    },
  );
}
