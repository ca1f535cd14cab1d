// What the dashboard and a plugin's frame say to each other, over a port that no other frame holds.

import type { HostLocation, PluginBridgeError, PluginHostContext } from "@paperclipai/plugin-sdk/ui";
import type { IssueStatus } from "@/api/types";

export interface Surroundings {
  context: PluginHostContext;
  location: HostLocation;
  theme: "light" | "dark";
}

/** Which of the frame's sides follow its content: both, only the height, or neither. */
export type Fit = "inline" | "block" | "fill";

export interface Start {
  bundle: string;
  exportName: string;
  slotType: string;
  fit: Fit;
  stored: Record<string, string>;
  surroundings: Surroundings;
}

export interface Size {
  width: number;
  height: number;
  /** It shows something that is meant to lie over the page, such as a dialog. */
  floats: boolean;
}

export type StreamNews =
  { type: "connected" | "lost" } | { type: "open" | "event" | "close"; channel: string; event?: unknown };

export type ToFrame =
  | ({ type: "start" } & Start)
  | { type: "surroundings"; surroundings: Surroundings }
  | { type: "answer"; id: number; result?: unknown; error?: PluginBridgeError }
  | { type: "stream"; news: StreamNews }
  | { type: "ping" };

export interface Named {
  id: string;
  name: string;
  isRetired?: boolean;
}

/**
 * All that a frame can ask for. It sends `{ id, method, params, claimsUse }`, and gets an `answer`.
 * `claimsUse` says that the reader has just clicked or typed in it, which the dashboard checks for itself.
 */
export interface Results {
  data: unknown;
  action: unknown;
  listen: void;
  issues: { identifier: string; title: string; status: IssueStatus }[];
  agents: Named[];
  projects: Named[];
  navigate: void;
  toast: void;
  copy: void;
  store: void;
  key: void;
  resize: void;
  fail: void;
  pong: void;
}

/** Characters of keys and values that a plugin may keep in the browser, for each company. */
export const MOST_STORED = 50_000;

/** A plugin writes `/issues/ACM-1` for `/ACM/issues/ACM-1`. */
export function resolveHref(to: string, { context, location }: Pick<Surroundings, "context" | "location">) {
  if (to.startsWith("?")) return location.pathname + to;
  if (to.startsWith("#")) return location.pathname + location.search + to;
  if (to.startsWith("//") || URL.canParse(to)) return to;
  const path = to.replace(/^\/?/, "/");
  const hasPrefix = path.split(/[/?#]/)[1]?.toUpperCase() === context.companyPrefix?.toUpperCase();
  return hasPrefix ? path : `/${context.companyPrefix}${path}`;
}
