import clsx from "clsx";
import { LoaderCircle, type LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const LOOKS = {
  primary: "bg-brand text-white hover:brightness-110",
  plain: "border border-edge bg-raised hover:bg-hover",
  quiet: "text-soft hover:bg-hover",
  danger: "border border-edge bg-raised text-bad hover:bg-hover",
};

export type Look = keyof typeof LOOKS;

/** For a link that stands among buttons. */
export function buttonClass(look: Look = "plain") {
  return clsx(
    "inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-md px-2.5 font-medium whitespace-nowrap",
    "transition disabled:opacity-50 md:h-7 [&>svg]:size-3.5",
    LOOKS[look],
  );
}

export interface ButtonProps extends ComponentProps<"button"> {
  look?: Look;
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  busy?: boolean;
}

export function Button({ look, icon: Icon, label, busy, disabled, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      disabled={disabled || busy}
      className={clsx(buttonClass(look ?? (label ? "quiet" : "plain")), label && "w-8 px-0! md:w-7", className)}
      {...rest}
    >
      {busy ? <LoaderCircle className="animate-spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}
