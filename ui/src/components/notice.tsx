import clsx from "clsx";
import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { type Tone, TONE_TEXT } from "./badge";
import { ServerText } from "./server-text";

const ICONS = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };

export function Notice({
  tone = "neutral",
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}) {
  const Icon = ICONS[tone];
  return (
    <div
      role={tone === "bad" ? "alert" : "status"}
      className={clsx(
        "flex flex-wrap items-center gap-2 rounded-lg border border-current/20 bg-current/5 px-3 py-2",
        TONE_TEXT[tone],
      )}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2">
        <Icon className="mt-0.5" />
        <div className="min-w-0 wrap-anywhere whitespace-pre-line text-ink">
          {typeof children === "string" ? <ServerText>{children}</ServerText> : children}
        </div>
      </div>
      {action && <div className="flex gap-2 text-ink">{action}</div>}
    </div>
  );
}
