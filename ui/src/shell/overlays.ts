import { useSyncExternalStore } from "react";

/** The layers that open over any page. One is open at a time. */
export type Overlay = "palette" | "shortcuts" | "menu" | "newIssue" | "newAgent";

let current: Overlay | undefined;
const changes = new EventTarget();

export function showOverlay(overlay: Overlay | undefined) {
  current = overlay;
  changes.dispatchEvent(new Event("change"));
}

export function useOverlay() {
  return useSyncExternalStore(subscribe, () => current);
}

function subscribe(notify: () => void) {
  changes.addEventListener("change", notify);
  return () => changes.removeEventListener("change", notify);
}
