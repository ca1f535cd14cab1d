import { useEffect, useEffectEvent } from "react";
import { tinykeys } from "tinykeys";

const TAKES_KEYS = "input:not([type=checkbox]), textarea, select, [role=dialog]";

/** Binds keys in tinykeys' notation: `c`, `g h`, `$mod+k`. Only `$mod` keys work in a field or a dialog. */
export function useShortcuts(shortcuts: Record<string, () => void>) {
  const run = useEffectEvent((keys: string) => shortcuts[keys]?.());
  const allKeys = Object.keys(shortcuts).join("\n");
  useEffect(() => {
    const handler = (keys: string) => (event: KeyboardEvent) => {
      const isTyping = event.target instanceof Element && event.target.closest(TAKES_KEYS);
      if (event.defaultPrevented || (isTyping && !keys.startsWith("$mod"))) return;
      event.preventDefault();
      run(keys);
    };
    const bind = (list: string[], capture: boolean) =>
      tinykeys(window, Object.fromEntries(list.map((keys) => [keys, handler(keys)])), { capture });
    const list = allKeys.split("\n").filter(Boolean);
    const isSequence = (keys: string) => keys.includes(" ");
    // Sequences go first, so that the `c` of `g c` is not also taken alone.
    const unbinders = [
      bind(list.filter(isSequence), true),
      bind(
        list.filter((keys) => !isSequence(keys)),
        false,
      ),
    ];
    return () => unbinders.forEach((unbind) => unbind());
  }, [allKeys]);
}
