import { Image } from "lucide-react";
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { AgentLink } from "@/records/agent";
import { isAttachment, targetOf } from "./links";

/** Untrusted Markdown. HTML in it shows as text, and every address passes through `links.ts`. */
export const Markdown = memo(function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} urlTransform={(url) => url} components={COMPONENTS}>
        {children}
      </ReactMarkdown>
    </div>
  );
});

const COMPONENTS: Components = {
  a: ({ href, children }) => <SafeLink href={href}>{children}</SafeLink>,
  img: ({ src, alt }) =>
    isAttachment(src) ? (
      <img src={src} alt={alt ?? ""} loading="lazy" className="max-h-96 rounded-md border" />
    ) : (
      <SafeLink href={src}>
        <Image className="mr-1 inline" />
        {alt || "Image"}
      </SafeLink>
    ),
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "Not done"} />
  ),
  pre: ({ children }) => <pre className="code-block">{children}</pre>,
  table: ({ children }) => (
    <div tabIndex={0} className="overflow-x-auto wrap-normal">
      <table>{children}</table>
    </div>
  ),
};

function SafeLink({ href, children }: { href?: string; children: ReactNode }) {
  const target = targetOf(href);
  switch (target.kind) {
    case "agent":
      return (
        <AgentLink id={target.id} className="rounded bg-accent/10 px-1 font-medium">
          {children}
        </AgentLink>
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
