import clsx from "clsx";
import { type Tone, TONE_TEXT } from "./badge";

interface Props {
  label: string;
  value: number;
  most: number;
  tone?: Tone;
  className?: string;
}

export function Meter({ label, value, most, tone = "accent", className }: Props) {
  const percent = most > 0 ? Math.min(100, (value / most) * 100) : 0;
  return (
    <div
      role="meter"
      aria-label={label}
      aria-valuenow={Math.round(percent)}
      className={clsx("h-1.5 overflow-hidden rounded-full bg-chosen", TONE_TEXT[tone], className)}
    >
      <div className="h-full rounded-full bg-current transition-[width]" style={{ width: `${percent}%` }} />
    </div>
  );
}
