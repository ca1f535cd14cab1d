// What a frame can have the dashboard do in the browser.

import type { RouterHistory } from "@tanstack/react-router";
import { toast } from "sonner";
import type { PluginSlot } from "@/api/types";
import { asNumber, asObject, asText } from "@/lib/json";
import { readStored, writeStored } from "@/lib/use-stored";
import { showOverlay } from "@/shell/overlays";
import { MOST_STORED, resolveHref, type Surroundings } from "../protocol";
import { pagePath } from "../slots";
import type { Services } from "./bridge";
import { isInUse } from "./in-use";

const MOST_TOASTS = 3;
const TOASTS = new Map<unknown, typeof toast.info>([
  ["success", toast.success],
  ["warn", toast.warning],
  ["error", toast.error],
]);

/** Paperclip's addresses for what is elsewhere here. */
const MOVED: [RegExp, string][] = [
  [/^(\/[^/]+)\/dashboard$/, "$1"],
  [/^(\/[^/]+)\/goals\/.*$/, "$1/goals"],
];

const storageKey = (slot: PluginSlot, { context }: Surroundings) =>
  `plugin.${slot.pluginId}.${context.companyId}.${context.userId}`;

export function storedBy(slot: PluginSlot, surroundings: Surroundings) {
  return JSON.parse(readStored(storageKey(slot, surroundings)) || "{}") as Record<string, string>;
}

export function browserServices(
  slot: PluginSlot,
  frame: HTMLIFrameElement,
  history: RouterHistory,
  now: () => Surroundings,
) {
  const toastIds: unknown[] = [];

  function requireUse(what: string) {
    if (!isInUse(frame)) throw new Error(`A plugin can ${what} only just after a click or a key in its frame.`);
  }

  const urlOf = (to: unknown) => new URL(resolveHref(asText(to) ?? "", now()), location.origin);
  const isUnder = (url: URL, path: string) =>
    url.origin === location.origin &&
    `${url.pathname}/`.toLowerCase().startsWith(`/${now().context.companyPrefix}/${path}`.toLowerCase());

  function go(url: URL, { replace, state, newTab }: Record<string, unknown> = {}) {
    const isOwn = isUnder(url, "");
    const isElsewhere = url.origin !== location.origin && ["http:", "https:", "mailto:"].includes(url.protocol);
    if (!isOwn && !isElsewhere) throw new Error("A plugin can link only to the company's pages and to other sites.");
    if (isOwn) url.pathname = MOVED.reduce((path, [from, to]) => path.replace(from, to), url.pathname);
    if (isElsewhere || newTab) return void open(url, "_blank", "noopener,noreferrer");
    showOverlay(undefined);
    history[replace ? "replace" : "push"](url.pathname + url.search + url.hash, { plugin: state });
  }

  return {
    navigate({ to, ...options }) {
      const url = urlOf(to);
      const staysOnItsPage = slot.type === "page" && !options.newTab && isUnder(url, `${pagePath(slot)}/`);
      if (!staysOnItsPage) requireUse("navigate");
      // Without a click it adds no entry to the history, so that Back still leads away.
      go(url, isInUse(frame) ? options : { ...options, replace: true });
    },

    toast({ id, title, body, tone, ttlMs, action }) {
      if (!toastIds.includes(id)) toastIds.push(id);
      const { label, href } = asObject(action);
      const short = (text: unknown) => asText(text)?.slice(0, 300);
      // It always says whose it is, and a plugin's newest take the places of its oldest.
      (TOASTS.get(tone) ?? toast.info)(`${slot.pluginName}: ${short(title) ?? ""}`, {
        id: `${slot.pluginId}.${toastIds.indexOf(id) % MOST_TOASTS}`,
        description: short(body),
        duration: Math.min(asNumber(ttlMs) ?? 4000, 15_000),
        action: short(label) && { label: short(label), onClick: () => go(urlOf(href)) },
      });
    },

    async copy({ text }) {
      requireUse("copy");
      await navigator.clipboard.writeText(asText(text) ?? "");
    },

    store({ key, value }) {
      const kept = typeof value === "string" ? value : undefined;
      const text = JSON.stringify({ ...storedBy(slot, now()), [String(key)]: kept });
      if (text.length > MOST_STORED) throw new Error("The plugin's storage is full.");
      writeStored(storageKey(slot, now()), text);
    },

    /** The two keys that work wherever the focus is. */
    key({ key }) {
      if (document.activeElement !== frame) return;
      if (key === "k") showOverlay("palette");
      else frame.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape", bubbles: true }));
    },
  } satisfies Partial<Services>;
}

declare module "@tanstack/react-router" {
  interface HistoryState {
    /** What a plugin passed to `navigate`. */
    plugin?: unknown;
  }
}
