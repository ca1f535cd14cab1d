type Mentioned = "agent" | "squad" | "user" | "issue";

export type Target = { kind: Mentioned; id: string } | { kind: "web"; url: string } | { kind: "none" };

const WEB_SCHEMES = ["http:", "https:", "mailto:"];
const ATTACHMENT = /^\/api\/attachments\/[0-9a-f-]{36}\/content$/;

/** Where a link in untrusted text may lead. Anything that is not listed here leads nowhere. */
export function targetOf(href: string): Target {
  const [, kind, id] = /^(agent|squad|user|issue):\/\/([0-9a-f-]{36})/.exec(href.toLowerCase()) ?? [];
  if (id) return { kind: kind as Mentioned, id };
  // A relative path is most likely a file of the agent's, and means nothing here.
  const base = href.startsWith("/") ? location.href : undefined;
  const url = URL.canParse(href, base) ? new URL(href, base) : undefined;
  return url && WEB_SCHEMES.includes(url.protocol) ? { kind: "web", url: url.href } : { kind: "none" };
}

/** An image loads by itself only from an attachment. Any other address could tell its owner who read the text. */
export function isAttachment(source: string) {
  return ATTACHMENT.test(source);
}
