import { Ago } from "@/components/time";
import { Markdown } from "@/markdown/markdown";
import { Author } from "./agent";

interface Props {
  comment: { body: string; authorAgentId?: string | null; authorUserId?: string | null; createdAt: string };
}

/** A comment on an issue or on an approval. */
export function CommentCard({ comment: { body, authorAgentId, authorUserId, createdAt } }: Props) {
  return (
    <article className="card flex flex-col gap-1.5 px-3 py-2.5">
      <header className="flex items-center gap-2">
        <Author agentId={authorAgentId} userId={authorUserId} />
        <Ago time={createdAt} />
      </header>
      <Markdown>{body}</Markdown>
    </article>
  );
}
