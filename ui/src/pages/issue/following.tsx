import { Bell, BellOff } from "lucide-react";
import { useEffect } from "react";
import { api, withIds } from "@/api/client";
import type { IssueOverview } from "@/api/types";
import { useAction } from "@/api/use-action";
import { ActionButton } from "@/components/action-button";

/** Follows or mutes the issue. While it is on screen, the issue's news counts as read. */
export function Following({ issue, overview: { subscription } }: { issue: string; overview: IssueOverview }) {
  const path = withIds({ issueId: issue });
  const { mutate: markRead } = useAction(() => api.POST("/api/issues/{issueId}/read", path));
  const isUnread = !!subscription?.unreadCount;
  useEffect(() => {
    if (isUnread) markRead();
  }, [isUnread, markRead]);

  const follows = subscription?.state === "following";
  const body = { state: follows ? "muted" : "following" } as const;
  return (
    <ActionButton
      look="quiet"
      icon={follows ? BellOff : Bell}
      action={() => api.PUT("/api/issues/{issueId}/subscription", { ...path, body })}
    >
      {follows ? "Mute" : "Follow"}
    </ActionButton>
  );
}
