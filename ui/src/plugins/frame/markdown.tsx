import type { MarkdownBlockProps, MarkdownEditorProps } from "@paperclipai/plugin-sdk/ui";
import clsx from "clsx";
import { type LinkProps, MarkdownLink, RenderedMarkdown } from "@/markdown/render";

/** Code is matched too, so that what looks like a link inside it is left alone. */
const CODE_OR_WIKI_LINK = /```[^]*?```|`[^`\n]*`|\[\[([^\]|\n]+)(?:\|([^\]\n]+))?\]\]/g;

function Link({ href, children }: LinkProps) {
  const path = href.replace(/^(issue|agent):\/\//, "/$1s/");
  if (!/^(https?:|mailto:|\/)/i.test(path)) return children;
  return (
    <a href={path} className="link">
      {children}
    </a>
  );
}

export function MarkdownBlock({ content, className, enableWikiLinks, ...wiki }: MarkdownBlockProps) {
  const underRoot = (target: string) => `${wiki.wikiLinkRoot?.replace(/\/$/, "") ?? ""}/${encodeURI(target)}`;

  function toLink(written: string, target: string | undefined, label: string | undefined) {
    const href = target && (wiki.resolveWikiLinkHref ?? underRoot)(target.trim(), label ?? target);
    return href ? `[${label ?? target}](<${href}>)` : written;
  }

  return (
    <div className={className}>
      <MarkdownLink value={Link}>
        <RenderedMarkdown text={enableWikiLinks ? content.replace(CODE_OR_WIKI_LINK, toLink) : content} />
      </MarkdownLink>
    </div>
  );
}

export function MarkdownEditor({
  onChange,
  onSubmit,
  bordered = true,
  className,
  contentClassName,
  ...area
}: MarkdownEditorProps) {
  return (
    <textarea
      {...area}
      aria-label={area.placeholder ?? "Markdown"}
      onChange={({ target }) => onChange(target.value)}
      onKeyDown={({ key, ctrlKey, metaKey }) => key === "Enter" && (ctrlKey || metaKey) && onSubmit?.()}
      className={clsx("block field-sizing-content min-h-16 w-full", bordered && "control", className, contentClassName)}
    />
  );
}
