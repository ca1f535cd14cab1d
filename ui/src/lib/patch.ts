export type LineKind = "added" | "removed" | "context" | "note";

export interface FilePatch {
  name: string;
  lineCount: number;
  /** Neighbouring lines of one kind, as one text. */
  stretches: { kind: LineKind; text: string }[];
}

const HEADER = "diff --git ";
const KINDS: Record<string, LineKind> = { "+": "added", "-": "removed", " ": "context" };

/** Divides what `git diff` printed by file. It takes a patch that was cut short, too. */
export function splitPatch(patch: string): FilePatch[] {
  const files: FilePatch[] = [];
  let isInHunks = false;
  for (const line of patch.split("\n")) {
    const file = files.at(-1);
    if (line.startsWith(HEADER)) {
      files.push({ name: spellOut(nameIn(line.slice(HEADER.length))), lineCount: 0, stretches: [] });
      isInHunks = false;
      continue;
    }
    isInHunks ||= line.startsWith("@@");
    if (!file || !line || (!isInHunks && /^(index|---|\+\+\+) /.test(line))) continue;
    const kind = (isInHunks && KINDS[line.charAt(0)]) || "note";
    const last = file.stretches.at(-1);
    if (last?.kind === kind) last.text += `\n${spellOut(line)}`;
    else file.stretches.push({ kind, text: spellOut(line) });
    file.lineCount++;
  }
  return files;
}

/** From `a/NAME b/NAME`. Two names that differ are shown as they are. */
function nameIn(names: string) {
  const name = names.slice(2, (names.length - 1) / 2);
  return names === `a/${name} b/${name}` ? name : names;
}

/** The board approves code by what it sees, so what would hide or reorder text is shown as its code point. */
export function spellOut(line: string) {
  const codePoint = (character: string) => character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
  return line.replace(/\r$/, "").replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (hidden) => `<U+${codePoint(hidden)}>`);
}
