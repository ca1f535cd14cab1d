import { Image } from "lucide-react";
import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type ComponentType, createContext, createElement, Fragment, memo, type ReactNode, use } from "react";
import { isAttachment } from "./links";

/** Beyond these limits text shows unformatted, so that no comment can freeze the page. */
const MOST_CHARACTERS = 200_000;
const MOST_MARKS_IN_A_PARAGRAPH = 2000;
const DEEPEST_NESTING = 24;

export interface LinkProps {
  href: string;
  children: ReactNode;
}

/** What decides where a link may lead. Without one, a link is only its text. */
export const MarkdownLink = createContext<ComponentType<LinkProps>>(({ children }) => children);

/** Untrusted Markdown. It becomes React elements and never HTML. */
export const RenderedMarkdown = memo(function RenderedMarkdown({ text }: { text: string }) {
  const tokens = parse(text);
  return <div className="markdown">{tokens ? render(tokens, 0) : <p className="whitespace-pre-wrap">{text}</p>}</div>;
});

function parse(text: string) {
  const isDense = (paragraph: string) => (paragraph.match(/[*~[]|\b_/g)?.length ?? 0) > MOST_MARKS_IN_A_PARAGRAPH;
  if (text.length > MOST_CHARACTERS || text.split("\n\n").some(isDense)) return undefined;
  try {
    return Lexer.lex(text, { gfm: true, breaks: true });
  } catch {
    // Thousands of nested quotes overflow the lexer's stack.
    return undefined;
  }
}

function render(tokens: Token[], depth: number) {
  return tokens.map((token, at) => (
    <Fragment key={at}>{depth > DEEPEST_NESTING ? token.raw : element(token as MarkedToken, depth + 1)}</Fragment>
  ));
}

function element(token: MarkedToken, depth: number): ReactNode {
  const inner = "tokens" in token && token.tokens ? render(token.tokens, depth) : undefined;
  switch (token.type) {
    case "space":
    case "def":
      return null;
    case "text":
      return inner ?? decodeEntities(token.text);
    case "escape":
      return token.text;
    case "br":
    case "hr":
    case "strong":
    case "em":
    case "del":
    case "blockquote":
      return createElement(token.type, null, inner);
    case "paragraph":
      return <p>{inner}</p>;
    case "heading":
      // The page's own headings come first.
      return createElement(`h${Math.min(token.depth + 2, 6)}`, null, inner);
    case "codespan":
      return <code>{token.text}</code>;
    case "code":
      return <pre className="code-block">{token.text}</pre>;
    case "list":
      return token.ordered ? (
        <ol start={token.start || undefined}>{render(token.items, depth)}</ol>
      ) : (
        <ul>{render(token.items, depth)}</ul>
      );
    case "list_item":
      return <li className={token.task ? "-ml-5 list-none" : undefined}>{inner}</li>;
    case "checkbox":
      return <input type="checkbox" checked={token.checked} disabled aria-label="Done" className="mr-2 align-middle" />;
    case "table":
      return <Table table={token} depth={depth} />;
    case "link":
      return <SafeLink href={token.href}>{inner}</SafeLink>;
    case "image":
      return isAttachment(token.href) ? (
        <img src={token.href} alt={token.text} loading="lazy" className="max-h-96 rounded-md border" />
      ) : (
        <SafeLink href={token.href}>
          <Image className="mr-1 inline" />
          {token.text || "Image"}
        </SafeLink>
      );
    case "html":
      return token.block ? <p className="whitespace-pre-wrap">{token.raw.trimEnd()}</p> : token.raw;
  }
}

function Table({ table, depth }: { table: Tokens.Table; depth: number }) {
  const cells = (row: Tokens.TableCell[]) =>
    row.map(({ header, align, tokens }, key) =>
      createElement(header ? "th" : "td", { key, style: { textAlign: align ?? undefined } }, render(tokens, depth)),
    );
  return (
    <div tabIndex={0} className="overflow-x-auto wrap-normal">
      <table>
        <thead>
          <tr>{cells(table.header)}</tr>
        </thead>
        <tbody>
          {table.rows.map((row, at) => (
            <tr key={at}>{cells(row)}</tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function SafeLink({ href, children }: LinkProps) {
  return createElement(use(MarkdownLink), { href: decodeEntities(href), children });
}

const entityDecoder = document.createElement("textarea");

/** The browser knows every name. It is given one entity at a time, which cannot hold a tag. */
function decodeEntities(text: string) {
  return text.replace(/&#?\w{1,32};/g, (entity) => {
    entityDecoder.innerHTML = entity;
    return entityDecoder.value;
  });
}
