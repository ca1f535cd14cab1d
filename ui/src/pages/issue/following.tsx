import { Bell, BellOff } from "lucide-react";
import { useEffect } from "react";
import { queryClient } from "@/api/cache";
import { api, withIds } from "@/api/client";
import { directoryQuery } from "@/api/queries";
import type { IssueOverview } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { useCompany } from "@/shell/company";

/** Follows or mutes the issue. While it is on screen, the issue's news counts as read. */
export function Following({ issue, overview: { subscription } }: { issue: string; overview: IssueOverview }) {
  const path = withIds({ issueId: issue });
  const company = useCompany().id;
  const isUnread = !!subscription?.unreadCount;
  useEffect(() => {
    // If it fails, the news stays unread, which does no harm.
    if (isUnread) markRead(company, issue).catch(() => {});
  }, [isUnread, company, issue]);

  const follows = subscription?.state === "following";
  const body = { state: follows ? "muted" : "following" } as const;
  return (
    <ActionButton
      needs="person"
      look="quiet"
      icon={follows ? BellOff : Bell}
      action={() => api.PUT("/api/issues/{issueId}/subscription", { ...path, body })}
    >
      {follows ? "Mute" : "Follow"}
    </ActionButton>
  );
}

/** Little changes, so the cache is told, and the page is not read again. */
async function markRead(company: string, issue: string) {
  await api.POST("/api/issues/{issueId}/read", withIds({ issueId: issue }));
  queryClient.setQueryData<IssueOverview>(["issue-overview", issue], (old) =>
    old?.subscription ? { ...old, subscription: { ...old.subscription, unreadCount: 0 } } : old,
  );
  queryClient.setQueryData(
    directoryQuery(company).queryKey,
    (old) => old && { ...old, unreadCount: Math.max(0, old.unreadCount - 1) },
  );
  await queryClient.invalidateQueries({ queryKey: ["inbox", company] });
}
