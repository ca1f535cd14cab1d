import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { CircleDot, ListPlus, Pencil, Square } from "lucide-react";
import { useState } from "react";
import { api, withIds } from "@/api/client";
import { read, readPages } from "@/api/queries";
import type { ChatDetail, ChatMessage } from "@/api/types";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { DialogButton, FormDialog } from "@/components/dialog";
import { TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { Notice } from "@/components/notice";
import { Only } from "@/components/rights";
import { Loaded, ShowMore } from "@/components/states";
import { useStored } from "@/lib/use-stored";
import { Markdown } from "@/markdown/markdown";
import { Author } from "@/records/agent";
import { CommentCard } from "@/records/comment";
import { IssueLink } from "@/records/issue";
import { RunLink } from "@/records/run";
import { describeWait } from "@/records/waiting";
import { transcriptQuery } from "../runs/transcript-query";

const MESSAGES_PER_PAGE = 100;

export function Talk({ id }: { id: string }) {
  const chat = useQuery(read(["chat", id], () => api.GET("/api/chats/{chatId}", withIds({ chatId: id }))));
  return (
    <div className="flex min-h-0 min-w-0 flex-1 flex-col">
      <Loaded query={chat}>
        {(chat) => (
          <>
            <Header chat={chat} />
            {/* A reversed column starts at its end, and stays there as it grows. */}
            <div tabIndex={0} role="log" aria-label="Messages" className="flex flex-1 flex-col-reverse overflow-y-auto">
              <div className="mx-auto flex w-full max-w-3xl flex-col gap-3 p-3">
                <Messages chat={chat} />
                {chat.waitingFor && <Notice>{describeWait(chat.waitingFor)}</Notice>}
                {chat.error && <Notice tone="warn">{chat.error}</Notice>}
              </div>
            </div>
            <Only needs="member">
              <Composer chat={chat} />
            </Only>
          </>
        )}
      </Loaded>
    </div>
  );
}

function Header({ chat }: { chat: ChatDetail }) {
  const navigate = useNavigate({ from: "/$company" });
  const remove = () =>
    api.DELETE("/api/chats/{chatId}", withIds({ chatId: chat.id })).then(() => navigate({ to: "/$company/chat" }));
  return (
    <div className="flex items-center gap-1 border-b px-3 py-1.5">
      <h2 className="min-w-0 flex-1 truncate font-medium">{chat.title}</h2>
      <DialogButton
        needs="person"
        icon={Pencil}
        label="Rename this chat"
        dialog={(close) => <Rename chat={chat} onClose={close} />}
      />
      <DeleteButton
        needs="person"
        name="this chat"
        consequence="Its messages go with it. Issues made from it stay."
        action={remove}
      />
    </div>
  );
}

function Rename({ chat, onClose }: { chat: ChatDetail; onClose: () => void }) {
  const [title, setTitle] = useState(chat.title);
  const save = () => api.PATCH("/api/chats/{chatId}", { ...withIds({ chatId: chat.id }), body: { title } });
  return (
    <FormDialog title="Rename this chat" submit="Rename" action={save} onClose={onClose}>
      <TextField label="Title" required value={title} onChange={(event) => setTitle(event.target.value)} />
    </FormDialog>
  );
}

function Messages({ chat }: { chat: ChatDetail }) {
  const page = (cursor?: string) => withIds({ chatId: chat.id }, { cursor, limit: MESSAGES_PER_PAGE });
  const query = useInfiniteQuery(
    readPages(["chat-messages", chat.id], (cursor) => api.GET("/api/chats/{chatId}/messages", page(cursor)), ["chat"]),
  );
  // The finished reply can arrive before the news that its run has ended.
  const isAnswered = query.data?.some(
    ({ authorType, issueId, runId }) => authorType === "agent" && !issueId && runId === chat.liveRunId,
  );
  return (
    <>
      <ShowMore query={query}>Show earlier messages</ShowMore>
      <Loaded query={query}>
        {(messages) => messages.map((message) => <Message key={message.id} chat={chat} message={message} />).reverse()}
      </Loaded>
      {chat.liveRunId && !isAnswered && <LiveReply agentId={chat.agentId} runId={chat.liveRunId} />}
    </>
  );
}

function Message({ chat, message }: { chat: ChatDetail; message: ChatMessage }) {
  if (message.issueId) {
    return (
      <IssueLink issue={message.issueId} className="row rounded-lg">
        <CircleDot className="text-muted" /> <span className="text-muted">Created</span>
        <span className="truncate font-medium">{message.body}</span>
      </IssueLink>
    );
  }
  const author = message.authorType === "agent" ? { authorAgentId: chat.agentId } : { authorUserId: chat.userId };
  return <CommentCard comment={{ ...message, ...author }} />;
}

function LiveReply({ agentId, runId }: { agentId: string; runId: string }) {
  const messages = useQuery(transcriptQuery(runId)).data?.map(({ message }) => message) ?? [];
  const said = messages.flatMap((message) => (message.type === "text" ? [message.text] : [])).join("\n\n");
  const printed = messages.map((message) =>
    message.type === "log" && message.stream === "stdout" ? message.chunk : "",
  );
  const last = messages.at(-1);
  return (
    <article aria-label="Reply in progress" className="card flex flex-col gap-1.5 px-3 py-2.5">
      <header className="flex items-center gap-2">
        <Author agentId={agentId} />
        <RunLink id={runId} className="flex min-w-0 overflow-hidden rounded-full">
          <Badge tone="good" live>
            {last?.type === "tool_call" ? `Using ${last.name}` : "Working"}
          </Badge>
        </RunLink>
      </header>
      <Markdown>{said || printed.join("")}</Markdown>
    </article>
  );
}

function Composer({ chat }: { chat: ChatDetail }) {
  const path = withIds({ chatId: chat.id });
  const [body, setBody] = useStored(`draft.chat.${chat.id}`);

  async function send(makeIssues: boolean) {
    await api.POST("/api/chats/{chatId}/messages", { ...path, body: { body: body.trim() || undefined, makeIssues } });
    setBody("");
  }

  const extras = (
    <>
      <ActionButton needs="member" icon={ListPlus} action={() => send(true)}>
        Make issues
      </ActionButton>
      {(chat.liveRunId || chat.waitingFor) && (
        <ActionButton
          needs="person"
          look="quiet"
          icon={Square}
          action={() => api.POST("/api/chats/{chatId}/stop", path)}
        >
          Stop
        </ActionButton>
      )}
    </>
  );
  return (
    <Form
      submit="Send"
      action={() => send(false)}
      disabled={!body.trim()}
      extras={extras}
      className="mx-auto w-full max-w-3xl gap-2! p-3 pt-1"
    >
      <textarea
        aria-label="Message"
        placeholder="Write a message…"
        autoFocus
        value={body}
        onChange={(event) => setBody(event.target.value)}
        className="control field-sizing-content max-h-60 min-h-16 resize-none"
      />
    </Form>
  );
}
