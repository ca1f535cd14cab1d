import { Ago } from "@/components/time";
import { Markdown } from "@/markdown/markdown";
import { type Entity, SlotMenu, Slots } from "@/plugins/slots";
import { Author } from "./agent";

interface Props {
  comment: {
    body: string;
    authorAgentId?: string | null;
    authorUserId?: string | null;
    authorPlugin?: string | null;
    createdAt: string;
  };
  /** With it, plugins may add to the comment. */
  entity?: Entity;
}

/** A comment on an issue or on an approval. */
export function CommentCard({
  comment: { body, authorAgentId, authorUserId, authorPlugin, createdAt },
  entity,
}: Props) {
  return (
    <article className="card flex flex-col gap-1.5 px-3 py-2.5">
      <header className="flex items-center gap-2">
        <Author agentId={authorAgentId} userId={authorUserId} plugin={authorPlugin} />
        <Ago time={createdAt} />
        {entity && <SlotMenu types={["commentContextMenuItem"]} entity={entity} />}
      </header>
      <Markdown>{body}</Markdown>
      {entity && <Slots types={["commentAnnotation"]} entity={entity} />}
    </article>
  );
}
