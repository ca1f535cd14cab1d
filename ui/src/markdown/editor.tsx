import { type KeyboardEvent, lazy, Suspense, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { Avatar } from "@/records/agent";
import { type Mentionable, mentionOf, useMentionables } from "./mentions";

// The editor is part of every page's first load, and the parser need not be.
const Markdown = lazy(async () => ({ default: (await import("./markdown")).Markdown }));

interface Props {
  label: string;
  placeholder?: string;
  value: string;
  onChange: (text: string) => void;
  autoFocus?: boolean;
  id?: string;
}

const MENTION_BEFORE_CARET = /(?:^|\s)(@[^\s@]*)$/;
const MOST_SUGGESTIONS = 6;

/** A Markdown field with a preview, which completes `@` to a mention. */
export function MarkdownEditor({ label, value, onChange, ...area }: Props) {
  const field = useRef<HTMLTextAreaElement>(null);
  const listId = useId();
  const [previewing, setPreviewing] = useState(false);
  const [caret, setCaret] = useState<number>();
  const [highlighted, setHighlighted] = useState(0);
  const mentionables = useMentionables();

  const typed = caret === undefined ? undefined : MENTION_BEFORE_CARET.exec(value.slice(0, caret))?.[1];
  const placeIn = ({ name }: Mentionable) => (typed ? name.toLowerCase().indexOf(typed.slice(1).toLowerCase()) : -1);
  const suggestions = mentionables
    .filter((someone) => placeIn(someone) >= 0)
    .sort((a, b) => placeIn(a) - placeIn(b))
    .slice(0, MOST_SUGGESTIONS);
  const active = suggestions[highlighted];

  function mention(someone: Mentionable) {
    if (!typed || caret === undefined) return;
    const before = `${value.slice(0, caret - typed.length)}${mentionOf(someone)} `;
    flushSync(() => onChange(before + value.slice(caret)));
    field.current?.setSelectionRange(before.length, before.length);
    setCaret(undefined);
  }

  function steerSuggestions(event: KeyboardEvent) {
    if (!active || event.nativeEvent.isComposing || event.metaKey || event.ctrlKey) return;
    const move = (step: number) => setHighlighted((highlighted + step + suggestions.length) % suggestions.length);
    if (event.key === "ArrowDown") move(1);
    else if (event.key === "ArrowUp") move(-1);
    else if (event.key === "Enter" || event.key === "Tab") mention(active);
    else if (event.key === "Escape") setCaret(undefined);
    else return;
    event.preventDefault();
  }

  return (
    <div className="relative rounded-lg border border-edge bg-raised focus-within:border-accent">
      {previewing && value ? (
        <div className="min-h-20 px-3 py-2">
          <Suspense>
            <Markdown>{value}</Markdown>
          </Suspense>
        </div>
      ) : (
        <textarea
          {...area}
          ref={field}
          aria-label={label}
          aria-autocomplete="list"
          aria-controls={active && listId}
          aria-activedescendant={active && `${listId}-${active.id}`}
          value={value}
          onChange={({ target }) => {
            onChange(target.value);
            setPreviewing(false);
            setCaret(target.selectionStart);
            setHighlighted(0);
          }}
          onKeyDown={steerSuggestions}
          onClick={() => setCaret(undefined)}
          onBlur={() => setCaret(undefined)}
          className="block field-sizing-content max-h-[50vh] min-h-20 w-full resize-none px-3 py-2 text-base outline-none"
        />
      )}
      <div className="flex items-center justify-between px-3 pb-1 text-xs text-muted">
        <span>Markdown. Type @ to mention someone.</span>
        <button
          type="button"
          disabled={!value}
          onClick={() => setPreviewing(!previewing)}
          className="h-6 rounded enabled:hover:text-ink"
        >
          {previewing && value ? "Write" : "Preview"}
        </button>
      </div>
      {active && (
        <ul
          id={listId}
          role="listbox"
          aria-label="Mentions"
          className="card absolute bottom-full left-2 z-10 mb-1 w-60 p-1 shadow-float"
        >
          {suggestions.map((someone) => (
            <li
              key={someone.id}
              id={`${listId}-${someone.id}`}
              role="option"
              aria-selected={someone === active}
              // A click would first take the focus from the field.
              onPointerDown={(event) => {
                event.preventDefault();
                mention(someone);
              }}
              className="option hover:bg-hover"
            >
              <Avatar name={someone.name} square={someone.kind !== "agent"} />
              <span className="truncate">{someone.name}</span>
            </li>
          ))}
        </ul>
      )}
    </div>
  );
}
