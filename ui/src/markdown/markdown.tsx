import { AgentLink } from "@/records/agent";
import { IssueLink } from "@/records/issue";
import { targetOf } from "./links";
import { type LinkProps, MarkdownLink, RenderedMarkdown } from "./render";

/** Untrusted Markdown, in which every address passes through `links.ts`. */
export function Markdown({ children: text }: { children: string }) {
  return (
    <MarkdownLink value={CheckedLink}>
      <RenderedMarkdown text={text} />
    </MarkdownLink>
  );
}

const MENTION = "rounded bg-accent/10 px-1 font-medium";

function CheckedLink({ href, children }: LinkProps) {
  const target = targetOf(href);
  switch (target.kind) {
    case "agent":
      return (
        <AgentLink id={target.id} className={MENTION}>
          {children}
        </AgentLink>
      );
    case "squad":
    case "user":
      return <span className={MENTION}>{children}</span>;
    case "issue":
      return (
        <IssueLink issue={target.id} className={MENTION}>
          {children}
        </IssueLink>
      );
    case "web":
      return (
        <a href={target.url} title={target.url} target="_blank" rel="noopener noreferrer nofollow" className="link">
          {children}
        </a>
      );
    case "none":
      return children;
  }
}
