import clsx from "clsx";
import type { KeyboardEvent, ReactNode, SubmitEvent } from "react";
import { useAction } from "@/api/use-action";
import { Button, type Look } from "./button";
import { Notice } from "./notice";

export interface FormProps {
  /** The text of the button that sends the form. */
  submit: string;
  action: () => Promise<unknown>;
  done?: string;
  look?: Look;
  disabled?: boolean;
  onSaved?: () => void;
  onCancel?: () => void;
  /** Controls at the start of the row of buttons. */
  extras?: ReactNode;
  className?: string;
  children: ReactNode;
}

/** A form that stays as it was typed when the save fails, and says why. Ctrl or ⌘ with Enter sends it. */
export function Form({ submit, action, done, look = "primary", disabled, onSaved, onCancel, ...rest }: FormProps) {
  const save = useAction(action, { done, showsError: true });

  function send(event: SubmitEvent) {
    event.preventDefault();
    // React passes events from a dialog up to the form that opened it.
    event.stopPropagation();
    if (!disabled && !save.isPending) save.mutate(undefined, { onSuccess: () => onSaved?.() });
  }

  function sendOnShortcut(event: KeyboardEvent<HTMLFormElement>) {
    if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    event.stopPropagation();
    event.currentTarget.requestSubmit();
  }

  return (
    <form onSubmit={send} onKeyDown={sendOnShortcut} className={clsx("flex flex-col gap-3.5", rest.className)}>
      {rest.children}
      {save.error && <Notice tone="bad">{save.error.message}</Notice>}
      <div className="flex flex-wrap items-center justify-end gap-2">
        <div className="mr-auto flex items-center gap-2">{rest.extras}</div>
        {onCancel && (
          <Button look="quiet" onClick={onCancel}>
            Cancel
          </Button>
        )}
        <Button type="submit" look={look} busy={save.isPending} disabled={disabled}>
          {submit}
        </Button>
      </div>
    </form>
  );
}
