import { useInfiniteQuery } from "@tanstack/react-query";
import { Link, useSearch } from "@tanstack/react-router";
import clsx from "clsx";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, inCompany } from "@/api/client";
import { readPages } from "@/api/queries";
import { buttonClass } from "@/components/button";
import { CheckField, Hint, namedChoices, SelectField, TextAreaField } from "@/components/fields";
import { Form } from "@/components/form";
import { Only, useMay } from "@/components/rights";
import { Loaded, None, ShowMore } from "@/components/states";
import { Ago } from "@/components/time";
import { useStored } from "@/lib/use-stored";
import { useAgentLookup, useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { Talk } from "./talk";
import { useChatPartners, useStartChat } from "./use-start-chat";

const CHATS_PER_PAGE = 50;

export default function ChatPage() {
  const { chat } = useSearch({ from: "/$company/chat" });
  const newChat = useMay("member") && chat && (
    <Link from="/$company" to="/$company/chat" className={buttonClass()}>
      <Plus /> New chat
    </Link>
  );
  return (
    <Page title="Chat" width="full" actions={newChat}>
      <div className="flex min-h-0 flex-1 max-md:flex-col-reverse">
        <nav
          aria-label="Your chats"
          className={clsx("min-h-0 overflow-y-auto max-md:flex-1 md:w-64 md:border-r", chat && "max-md:hidden")}
        >
          <Chats open={chat} />
        </nav>
        {chat ? (
          <Talk key={chat} id={chat} />
        ) : (
          <Only needs="member">
            <NewChat />
          </Only>
        )}
      </div>
    </Page>
  );
}

function Chats({ open }: { open?: string }) {
  const company = useCompany().id;
  const agentWith = useAgentLookup();
  const query = useInfiniteQuery(
    readPages(
      ["chats", company],
      (cursor) => api.GET("/api/companies/{companyId}/chats", inCompany(company, { cursor, limit: CHATS_PER_PAGE })),
      ["chat"],
    ),
  );
  return (
    <Loaded query={query}>
      {(chats) => (
        <>
          {chats.length === 0 && <None>No chats yet.</None>}
          {chats.map(({ id, title, agentId, updatedAt }) => (
            <Link
              key={id}
              from="/$company"
              to="/$company/chat"
              search={{ chat: id }}
              className={clsx("row", id === open && "bg-hover")}
            >
              <div className="min-w-0">
                <p className="truncate font-medium">{title}</p>
                <p className="truncate text-xs text-muted">
                  {agentWith(agentId)?.name} · <Ago time={updatedAt} />
                </p>
              </div>
            </Link>
          ))}
          <ShowMore query={query} className="m-3">
            Show earlier chats
          </ShowMore>
        </>
      )}
    </Loaded>
  );
}

function NewChat() {
  const agents = useChatPartners();
  const start = useStartChat();
  const [agentId, setAgentId] = useState(agents[0]?.id ?? "");
  const [body, setBody] = useStored(`draft.newChat.${useCompany().id}`);
  const [makeIssues, setMakeIssues] = useState(false);
  return (
    <Form
      submit="Send"
      action={() => start({ agentId, body, makeIssues }).then(() => setBody(""))}
      disabled={!agentId || !body.trim()}
      extras={<CheckField label="Make issues of it" checked={makeIssues} onChange={() => setMakeIssues(!makeIssues)} />}
      className="mx-auto h-fit w-full max-w-xl p-4 max-md:border-b md:pt-16"
    >
      <SelectField
        label="Talk to"
        choices={namedChoices(agents)}
        value={agentId}
        onChange={(event) => setAgentId(event.target.value)}
      />
      <TextAreaField label="Message" value={body} onChange={(event) => setBody(event.target.value)} />
      <Hint>Only you can read your chats. Replies count against the agent's budget.</Hint>
    </Form>
  );
}
