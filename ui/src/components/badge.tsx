import clsx from "clsx";
import type { ReactNode } from "react";

export const TONE_TEXT = {
  neutral: "text-muted",
  accent: "text-accent",
  good: "text-good",
  warn: "text-warn",
  bad: "text-bad",
};

export type Tone = keyof typeof TONE_TEXT;

export function Badge({ tone = "neutral", live, children }: { tone?: Tone; live?: boolean; children: ReactNode }) {
  return (
    <span
      className={clsx(
        "inline-flex h-5 shrink-0 items-center gap-1.5 rounded-full border border-current/25 px-2 text-xs font-medium whitespace-nowrap",
        TONE_TEXT[tone],
      )}
    >
      {live && <span className="size-1.5 animate-pulse rounded-full bg-current" />}
      {children}
    </span>
  );
}

const KEY_NAMES: Record<string, string> = { $mod: /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl" };

/** Shows a shortcut that is written in tinykeys' notation. */
export function Keys({ keys }: { keys: string }) {
  return (
    <span className="ml-auto inline-flex shrink-0 gap-1 pointer-coarse:hidden">
      {keys.split(/[ +]/).map((key, at) => (
        <kbd
          key={at}
          className="min-w-5 rounded border border-edge px-1 text-center font-sans text-[11px] leading-4.5 text-muted capitalize"
        >
          {KEY_NAMES[key] ?? key}
        </kbd>
      ))}
    </span>
  );
}
