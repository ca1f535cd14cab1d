// What runs in a plugin's frame. It is no guard: the plugin shares the frame, and can replace any of it.

import type { PluginHostContext } from "@paperclipai/plugin-sdk/ui";
import type { ComponentType } from "react";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import { started, tell } from "./dashboard";
import styles from "./frame.css?inline";
import { followLink, useHostContext } from "./hooks";
import { importBundle } from "./modules";
import { reportSize } from "./size";
import { provideStorage } from "./storage";

type SlotComponent = ComponentType<{ context: PluginHostContext }>;

function Slot({ Component }: { Component: SlotComponent }) {
  return <Component context={useHostContext()} />;
}

function fail(error: unknown) {
  console.error(error);
  tell("fail", { message: error instanceof Error ? error.message : String(error) });
}

function onClick(click: MouseEvent) {
  const link = click.target instanceof Element ? click.target.closest("a") : null;
  const href = link?.getAttribute("href");
  if (link && href && !href.startsWith("#")) followLink(click, href, { target: link.target });
}

function onKeyDown(event: KeyboardEvent) {
  const { key, ctrlKey, metaKey, defaultPrevented } = event;
  if (defaultPrevented || !(key === "Escape" || (key === "k" && (ctrlKey || metaKey)))) return;
  event.preventDefault();
  tell("key", { key });
}

async function run() {
  const { bundle, exportName, slotType, fit, stored } = await started;
  const root = document.getElementById("root")!;
  Object.assign(root.dataset, { slot: slotType, fit });
  document.head.append(Object.assign(document.createElement("style"), { textContent: styles }));
  provideStorage(stored);

  const Component = (await importBundle(bundle))[exportName] as SlotComponent | undefined;
  if (!Component) throw new Error(`Its bundle does not export \`${exportName}\`.`);
  flushSync(() => createRoot(root, { onUncaughtError: fail }).render(<Slot Component={Component} />));
  reportSize(root, fit);

  // After React's own listeners. A click that a component stops gets no further than the root.
  root.addEventListener("click", onClick);
  addEventListener("click", onClick);
  addEventListener("keydown", onKeyDown);
}

run().catch(fail);
