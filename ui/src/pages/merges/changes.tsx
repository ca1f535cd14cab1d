import { useQuery } from "@tanstack/react-query";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Changes } from "@/api/types";
import { Badge } from "@/components/badge";
import { Rows, Section } from "@/components/layout";
import { Ago } from "@/components/time";
import { plural } from "@/lib/format";
import { sum } from "@/lib/lists";
import { spellOut } from "@/lib/patch";
import { CommitId } from "@/records/merge";
import { IssueDiff } from "./diff";

export function useChanges(issueId: string) {
  const call = () => api.GET("/api/issues/{issueId}/changes", withIds({ issueId }));
  return useQuery(read(["changes", issueId], call, ["merge", "heartbeat_run", "workspace"]));
}

export function Commits({ changes: { commits, branch, target, isLanded, hasUncommitted } }: { changes: Changes }) {
  const state = isLanded ? (
    <Badge tone="good">On {target}</Badge>
  ) : (
    <code className="text-xs text-muted">{branch}</code>
  );
  return (
    <Section title="Commits" actions={state}>
      <Rows>
        {commits.map(({ id, subject, author, createdAt }, at) => (
          <div key={id} className="row">
            <CommitId id={id} />
            <span className="min-w-0 flex-1 wrap-anywhere">{spellOut(subject)}</span>
            {at === 0 && hasUncommitted && <Badge tone="warn">Uncommitted</Badge>}
            <span className="max-w-28 truncate text-xs text-muted max-sm:hidden">{author}</span>
            <span className="text-xs whitespace-nowrap max-sm:hidden">
              <Ago time={createdAt} />
            </span>
          </div>
        ))}
      </Rows>
    </Section>
  );
}

export function Files({ issueId, changes: { files, baseCommit, headCommit } }: { issueId: string; changes: Changes }) {
  const counts = (
    <span className="flex gap-2 text-xs tabular-nums">
      <span className="text-muted">{plural(files.length, "file")}</span>
      <span className="text-good">+{sum(files, ({ added }) => added ?? 0)}</span>
      <span className="text-bad">−{sum(files, ({ removed }) => removed ?? 0)}</span>
    </span>
  );
  return (
    <Section title="Diff" actions={counts}>
      <IssueDiff issueId={issueId} range={`${baseCommit}..${headCommit}`} />
    </Section>
  );
}
