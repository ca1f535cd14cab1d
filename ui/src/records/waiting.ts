import type { Waiting } from "@/api/types";

export function describeWait({ message, until }: Waiting) {
  return until
    ? `${message} Until ${new Date(until).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" })}.`
    : message;
}
