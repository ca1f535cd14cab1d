import * as Popover from "@radix-ui/react-popover";
import clsx from "clsx";
import { Command } from "cmdk";
import { Check } from "lucide-react";
import { type ReactNode, useState } from "react";
import { matchesWords } from "@/lib/lists";
import { useShortcuts } from "@/lib/use-shortcuts";
import { buttonClass } from "./button";
import type { Choice } from "./fields";

export interface Option extends Choice {
  icon?: ReactNode;
}

export interface OptionListProps {
  label: string;
  options: Option[];
  chosen?: (string | null | undefined)[];
  onPick: (value: string) => void;
  /** What to say when there is no option. */
  empty?: string;
  /** The server does the filtering: `options` are its answer to the text given here. */
  onSearch?: (text: string) => void;
}

interface Props extends OptionListProps {
  /** It stays open after a pick. */
  multiple?: boolean;
  shortcut?: string;
  disabled?: boolean;
  /** For options that are loaded only when they are wanted. */
  onOpen?: () => void;
  className?: string;
  children: ReactNode;
}

/** A button that opens a list to filter and pick from. */
export function Picker({ multiple, shortcut, disabled, onOpen, className = buttonClass(), children, ...list }: Props) {
  const [open, setOpen] = useState(false);

  function toggle(next: boolean) {
    setOpen(next);
    if (next) onOpen?.();
    else list.onSearch?.("");
  }

  function pick(value: string) {
    if (!multiple) toggle(false);
    list.onPick(value);
  }

  useShortcuts(shortcut && !disabled ? { [shortcut]: () => toggle(true) } : {});
  return (
    <Popover.Root open={open} onOpenChange={toggle} modal>
      <Popover.Trigger disabled={disabled} className={className} title={list.label} aria-keyshortcuts={shortcut}>
        {children}
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label={list.label}
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="card z-40 w-64 shadow-float"
        >
          <OptionList {...list} onPick={pick} />
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}

function OptionList({ label, options, chosen = [], empty = "Nothing matches.", onPick, onSearch }: OptionListProps) {
  const [typed, setTyped] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const matching = options.filter((option) => onSearch || matchesWords(typed, option.label));
  const ids = matching.map(({ value }) => `option:${value}`);

  function type(text: string) {
    setTyped(text);
    onSearch?.(text);
  }

  return (
    <Command
      label={label}
      shouldFilter={false}
      value={ids.includes(highlighted) ? highlighted : (ids[0] ?? "")}
      onValueChange={setHighlighted}
      loop
    >
      <Command.Input
        placeholder={`${label}…`}
        value={typed}
        onValueChange={type}
        className="h-9 w-full border-b px-3 outline-none"
      />
      <Command.List className="max-h-72 overflow-y-auto p-1">
        <Command.Empty className="px-2 py-1.5 text-muted">{empty}</Command.Empty>
        {matching.map(({ value, label, icon }, at) => (
          <Command.Item key={value} value={ids[at]} onSelect={() => onPick(value)} className="option">
            {icon && <span aria-hidden>{icon}</span>}
            <span className="flex-1 truncate">{label}</span>
            <Check className={clsx(!chosen.some((one) => (one ?? "") === value) && "invisible")} />
          </Command.Item>
        ))}
      </Command.List>
    </Command>
  );
}
