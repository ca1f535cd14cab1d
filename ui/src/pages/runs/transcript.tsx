import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ChevronRight, ScrollText } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Run } from "@/api/types";
import { Badge } from "@/components/badge";
import { Notice } from "@/components/notice";
import { Empty, Loaded } from "@/components/states";
import { VirtualList } from "@/components/virtual-list";
import { formatValue } from "@/lib/format";
import { asObject, asText } from "@/lib/json";
import { toggled } from "@/lib/lists";
import { Markdown } from "@/markdown/markdown";
import { isUnfinished } from "@/records/run";
import { entriesOf, type Entry } from "./entries";
import { transcriptQuery } from "./transcript-query";

// eslint-disable-next-line no-control-regex -- terminal colours start with the escape character
const TERMINAL_CODES = /\x1b\[[\d;?]*[A-Za-z]/g;

const keyOf = ({ key }: Entry) => key;

export function Transcript({ run }: { run: Run }) {
  const query = useQuery(transcriptQuery(run.id));
  const entries = useMemo(() => entriesOf(query.data ?? []), [query.data]);
  // Kept here, because a row that scrolls out of view is unmounted.
  const [openKeys, setOpenKeys] = useState<string[]>([]);
  return (
    <Loaded query={query}>
      {() =>
        entries.length === 0 ? (
          <Empty icon={ScrollText} title={isUnfinished(run) ? "No output yet" : "This run printed nothing"} />
        ) : (
          <VirtualList
            label="Transcript"
            rows={entries}
            keyOf={keyOf}
            rowHeight={24}
            followsEnd={run.status === "running"}
            className="py-3"
          >
            {(entry) => (
              <div className="mx-auto max-w-4xl px-3 md:px-6">
                <EntryView
                  entry={entry}
                  open={openKeys.includes(entry.key)}
                  onToggle={() => setOpenKeys(toggled(openKeys, entry.key))}
                />
              </div>
            )}
          </VirtualList>
        )
      }
    </Loaded>
  );
}

interface FoldState {
  open: boolean;
  onToggle: () => void;
}

function EntryView({ entry, ...fold }: { entry: Entry } & FoldState) {
  switch (entry.type) {
    case "text":
      return (
        <div className="py-2">
          <Markdown>{entry.text}</Markdown>
        </div>
      );
    case "thinking":
      return (
        <Fold title="Thinking" preview={entry.text} {...fold}>
          <p className="wrap-anywhere whitespace-pre-wrap text-soft">{entry.text}</p>
        </Fold>
      );
    case "tool_call":
      return (
        <Fold
          title={entry.name}
          preview={Object.values(asObject(entry.input)).map(asText).find(Boolean)}
          mark={entry.result?.isError && <Badge tone="bad">Failed</Badge>}
          {...fold}
        >
          <pre className="code-block">{formatValue(entry.input)}</pre>
          <pre className="code-block">
            {entry.result ? entry.result.output || "The result is empty." : "No result yet."}
          </pre>
        </Fold>
      );
    case "status":
      return <p className="py-1 wrap-anywhere text-muted">{entry.text}</p>;
    case "error":
      return (
        <div className="py-1">
          <Notice tone="bad">{entry.text}</Notice>
        </div>
      );
    case "line":
      return (
        <pre
          className={clsx(
            "min-h-6 font-mono text-xs leading-6 wrap-anywhere whitespace-pre-wrap",
            entry.stream === "stderr" ? "text-warn" : "text-soft",
          )}
        >
          {entry.text.replace(TERMINAL_CODES, "")}
        </pre>
      );
  }
}

interface FoldProps extends FoldState {
  title: string;
  preview?: string;
  mark?: ReactNode;
  children: ReactNode;
}

function Fold({ title, preview, mark, open, onToggle, children }: FoldProps) {
  return (
    <>
      <button
        type="button"
        data-row
        aria-expanded={open}
        onClick={onToggle}
        className="flex h-7 w-full items-center gap-2 rounded-md text-left hover:bg-hover"
      >
        <ChevronRight className={clsx("text-muted transition", open && "rotate-90")} />
        <span className="font-medium">{title}</span>
        <span className="min-w-0 flex-1 truncate font-mono text-xs text-muted">{preview?.slice(0, 200)}</span>
        {mark}
      </button>
      {open && <div className="flex flex-col gap-1.5 pt-1 pb-2 pl-6">{children}</div>}
    </>
  );
}
