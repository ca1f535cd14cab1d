import { type ComponentType, lazy, Suspense, useSyncExternalStore } from "react";

/** The layers that open over any page. One is open at a time. */
const OVERLAYS = {
  palette: lazy(() => import("./palette")),
  shortcuts: lazy(() => import("./shortcut-help")),
  menu: lazy(() => import("./phone-menu")),
  newIssue: lazy(() => import("@/pages/issues/new-issue")),
  newAgent: lazy(() => import("@/pages/agents/new-agent")),
} satisfies Record<string, ComponentType<{ onClose: () => void }>>;

type Overlay = keyof typeof OVERLAYS;

let current: Overlay | undefined;
const changes = new EventTarget();

export function showOverlay(overlay: Overlay | undefined) {
  current = overlay;
  changes.dispatchEvent(new Event("change"));
}

export function Overlays() {
  const overlay = useSyncExternalStore(subscribe, () => current);
  const Layer = overlay && OVERLAYS[overlay];
  return <Suspense>{Layer && <Layer onClose={() => showOverlay(undefined)} />}</Suspense>;
}

function subscribe(notify: () => void) {
  changes.addEventListener("change", notify);
  return () => changes.removeEventListener("change", notify);
}
