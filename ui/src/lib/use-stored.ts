import { useCallback, useSyncExternalStore } from "react";

const PREFIX = "holdco.";

export function readStored(key: string) {
  return localStorage.getItem(PREFIX + key) ?? "";
}

export function writeStored(key: string, text: string) {
  if (text) localStorage.setItem(PREFIX + key, text);
  else localStorage.removeItem(PREFIX + key);
  // The browser tells only the other tabs.
  dispatchEvent(new Event("storage"));
}

/** Text that this browser keeps across reloads and tabs. It is empty until set. */
export function useStored(key: string) {
  const text = useSyncExternalStore(subscribe, () => readStored(key));
  return [text, useCallback((next: string) => writeStored(key, next), [key])] as const;
}

function subscribe(notify: () => void) {
  addEventListener("storage", notify);
  return () => removeEventListener("storage", notify);
}
