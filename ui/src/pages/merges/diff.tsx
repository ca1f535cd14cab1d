import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import { useMemo, useState } from "react";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import { Notice } from "@/components/notice";
import { Loaded } from "@/components/states";
import { plural } from "@/lib/format";
import { type FilePatch, type LineKind, splitPatch } from "@/lib/patch";

/** Files past this many lines in all start folded, so that a huge diff does not freeze the page. */
const MOST_LINES_UNFOLDED = 2000;

const LOOKS: Record<LineKind, string> = {
  added: "bg-good/10",
  removed: "bg-bad/10",
  context: "text-soft",
  note: "bg-hover text-muted",
};

/** A range of commits never changes, so the diff is read again only when `range` does. */
export function IssueDiff({ issueId, range }: { issueId: string; range: string }) {
  const query = useQuery(
    read(["diff", issueId, range], () => api.GET("/api/issues/{issueId}/diff", withIds({ issueId })), []),
  );
  return <Loaded query={query}>{(diff) => <Patch {...diff} />}</Loaded>;
}

function Patch({ patch, isCut }: { patch: string; isCut: boolean }) {
  const files = useMemo(() => unfoldWhatFits(splitPatch(patch)), [patch]);
  return (
    <>
      {isCut && <Notice tone="warn">The diff is longer than 2 MiB, and only its beginning is shown.</Notice>}
      {files.map((file, at) => (
        <File key={at} {...file} />
      ))}
    </>
  );
}

function unfoldWhatFits(files: FilePatch[]) {
  let room = MOST_LINES_UNFOLDED;
  return files.map((file) => {
    const startsOpen = file.lineCount <= room;
    if (startsOpen) room -= file.lineCount;
    return { ...file, startsOpen };
  });
}

function File({ name, lineCount, stretches, startsOpen }: FilePatch & { startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)} className="card overflow-hidden">
      <summary className="row list-none font-mono text-xs">
        <ChevronRight className={open ? "rotate-90" : undefined} />
        <span className="min-w-0 flex-1 wrap-anywhere">{name}</span>
        {!open && <span className="shrink-0 font-sans text-muted">{plural(lineCount, "line")}</span>}
      </summary>
      {open && (
        <div className="border-t font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap">
          {stretches.map(({ kind, text }, at) => {
            const Tag = kind === "added" ? "ins" : kind === "removed" ? "del" : "span";
            return (
              <Tag key={at} className={`block px-3 no-underline ${LOOKS[kind]}`}>
                {text}
              </Tag>
            );
          })}
        </div>
      )}
    </details>
  );
}
