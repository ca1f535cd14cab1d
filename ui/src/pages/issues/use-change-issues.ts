import type { InfiniteData } from "@tanstack/react-query";
import { queryClient } from "@/api/cache";
import { api, withIds, type ListPage } from "@/api/client";
import type { Issue, IssueFields } from "@/api/types";
import { useAction } from "@/api/use-action";

export type IssueEdit = [issue: Pick<Issue, "id" | "identifier">, change: IssueFields];

const MOST_FAILURES_NAMED = 3;

/** Changes issues, and shows the changes before the server has answered. One refusal does not stop the others. */
export function useChangeIssues() {
  return useAction(async (edits: IssueEdit[]) => {
    showAhead(new Map(edits.map(([{ id }, change]) => [id, change])));
    const failures: string[] = [];
    for (const [{ id, identifier }, body] of edits) {
      await api.PATCH("/api/issues/{issueId}", { ...withIds({ issueId: id }), body }).catch((error: Error) => {
        failures.push(`${identifier}: ${error.message}`);
      });
    }
    if (failures.length === 0) return;
    const count = edits.length > 1 ? `${failures.length} of ${edits.length} issues were not changed. ` : "";
    throw new Error(count + failures.slice(0, MOST_FAILURES_NAMED).join(" "));
  });
}

/** The reload that follows every action undoes whatever the server refused. */
function showAhead(changes: Map<string, IssueFields>) {
  const changed = (issue: Issue) => (changes.has(issue.id) ? ({ ...issue, ...changes.get(issue.id) } as Issue) : issue);
  queryClient.setQueriesData<Issue>({ queryKey: ["issue"] }, (issue) => issue && changed(issue));
  queryClient.setQueriesData<InfiniteData<ListPage<Issue>>>(
    { queryKey: ["issues"] },
    (list) => list && { ...list, pages: list.pages.map((page) => ({ ...page, rows: page.rows.map(changed) })) },
  );
}
