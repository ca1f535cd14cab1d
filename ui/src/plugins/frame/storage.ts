import { MOST_STORED } from "../protocol";
import { tell } from "./dashboard";

/** A page with no origin throws at the mere mention of these. Plugins expect both. */
export function provideStorage(stored: Record<string, string>) {
  Object.defineProperties(window, {
    localStorage: { value: storage(stored, (key, value) => tell("store", { key, value })) },
    sessionStorage: { value: storage({}, () => {}) },
  });
}

function storage(initial: Record<string, string>, save: (key: string, value?: string) => void): Storage {
  const items = new Map(Object.entries(initial));
  const removeItem = (key: string) => items.delete(key) && save(key);
  return {
    get length() {
      return items.size;
    },
    key: (at) => [...items.keys()][at] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem(key, given) {
      const value = String(given);
      if (JSON.stringify({ ...Object.fromEntries(items), [key]: value }).length > MOST_STORED) {
        throw new DOMException("The plugin's storage is full.", "QuotaExceededError");
      }
      items.set(key, value);
      save(key, value);
    },
    removeItem,
    clear: () => [...items.keys()].forEach(removeItem),
  };
}
