import { useNavigate } from "@tanstack/react-router";
import { api, inCompany, reply } from "@/api/client";
import type { NewChat } from "@/api/types";
import { useAgents, useCompany, useMe } from "@/shell/company";

/** Starts a chat and opens it. */
export function useStartChat() {
  const company = useCompany().id;
  const navigate = useNavigate({ from: "/$company" });
  return async (body: NewChat) => {
    const { id } = await reply(api.POST("/api/companies/{companyId}/chats", { ...inCompany(company), body }));
    await navigate({ to: "/$company/chat", search: { chat: id } });
  };
}

/** The agents that the person can talk to. */
export function useChatPartners() {
  const { userId = "" } = useMe();
  return useAgents().filter(
    ({ status, privateToUserIds }) =>
      status !== "pending_approval" && (privateToUserIds.length === 0 || privateToUserIds.includes(userId)),
  );
}
