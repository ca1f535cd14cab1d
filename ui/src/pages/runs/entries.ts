import type { RunMessage } from "@/api/types";

type Of<Type> = Extract<RunMessage, { type: Type }>;

export interface TranscriptEvent {
  seq: number;
  message: RunMessage;
}

/** One row of a transcript. A tool call carries its result, and plain output is cut into lines. */
export type Entry = { key: string } & (
  | Of<"text" | "thinking" | "status" | "error">
  | (Of<"tool_call"> & { result?: Of<"tool_result"> })
  | { type: "line"; stream: Of<"log">["stream"]; text: string }
);

export function entriesOf(events: TranscriptEvent[]): Entry[] {
  const entries: Entry[] = [];
  const calls = new Map<string, Extract<Entry, { type: "tool_call" }>>();
  // A chunk of output may end in the middle of a line, which the stream's next chunk continues.
  const unendedLines = new Map<string, Extract<Entry, { type: "line" }>>();
  for (const { seq, message } of events) {
    const key = String(seq);
    switch (message.type) {
      case "usage":
      case "conversation":
        break;
      case "tool_call": {
        const call = { ...message, key };
        calls.set(message.id, call);
        entries.push(call);
        break;
      }
      case "tool_result": {
        const call = calls.get(message.id);
        if (call) call.result = message;
        else entries.push({ type: "tool_call", key, id: message.id, name: "Result", input: {}, result: message });
        break;
      }
      case "log":
        for (const [at, piece] of message.chunk.split(/(?<=\n)/).entries()) {
          const line = unendedLines.get(message.stream) ?? {
            type: "line",
            key: `${key}.${at}`,
            stream: message.stream,
            text: "",
          };
          if (!unendedLines.has(message.stream)) entries.push(line);
          line.text += piece;
          if (piece.endsWith("\n")) unendedLines.delete(message.stream);
          else unendedLines.set(message.stream, line);
        }
        break;
      default:
        entries.push({ ...message, key });
    }
  }
  return entries;
}
