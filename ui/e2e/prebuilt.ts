import { existsSync, readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { gzipSync } from "node:zlib";
import type { BrowserContext } from "@playwright/test";
import type { Server } from "./server";

/** A built dashboard to test in place of the one in the binary. */
export const UI_DIST = process.env.HOLDCO_UI_DIST;

export const gzippedSize = (folder: string, path: string) => gzipSync(readFileSync(join(folder, path))).length;

/** Answers the browser's requests for pages and their files from a folder, under the server's security policy. */
export async function serveFrom(folder: string, context: BrowserContext, server: Server) {
  const header = "content-security-policy";
  const headers = { [header]: (await fetch(server.url)).headers.get(header) ?? "" };
  await context.route(
    ({ pathname }) => !pathname.startsWith("/api/"),
    (route) => {
      const file = join(folder, new URL(route.request().url()).pathname);
      return route.fulfill({ headers, path: extname(file) && existsSync(file) ? file : join(folder, "index.html") });
    },
  );
}
