const dollars = (digits: number) =>
  new Intl.NumberFormat("en-US", {
    style: "currency",
    currency: "USD",
    minimumFractionDigits: 2,
    maximumFractionDigits: digits,
  });
const TO_THE_CENT = dollars(2);
const BELOW_A_CENT = dollars(4);
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumFractionDigits: 1 });

export const DAY_MS = 86_400_000;

/** An amount in micro-dollars. Spend that is not zero never shows as zero. */
export function formatMicros(micros: number) {
  if (micros > 0 && micros < 100) return "<$0.0001";
  return (micros < 10_000 ? BELOW_A_CENT : TO_THE_CENT).format(micros / 1e6);
}

export function formatCents(cents: number) {
  return formatMicros(cents * 10_000);
}

/** Between an amount in cents and the text of a field in dollars. */
export const toCents = (dollarText: string) => Math.round(Number(dollarText) * 100);
export const toDollarText = (cents: number) => (cents ? (cents / 100).toFixed(cents % 100 ? 2 : 0) : "");

export function formatCount(count: number) {
  return COMPACT.format(count);
}

export function plural(count: number, noun: string) {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatBytes(bytes: number) {
  if (bytes < 1024) return `${bytes} B`;
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / 1024 ** 2).toFixed(1)} MB`;
}

export function formatDuration(ms: number) {
  const seconds = Math.max(0, Math.round(ms / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** A day, as budgets and reports count them: in UTC. */
export function formatDay(time: string | number) {
  const date = new Date(time);
  const year = date.getUTCFullYear() === new Date().getUTCFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en-US", { month: "short", day: "numeric", year, timeZone: "UTC" });
}

export function formatAgo(time: string, now: number) {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes}m ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)}h ago`;
  return minutes < 30 * 24 * 60 ? `${Math.floor(minutes / 24 / 60)}d ago` : formatDay(time);
}

/** `in_progress` and `inProgress` become "In progress". */
export function humanize(name: string) {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_.]/g, " ")
    .toLowerCase();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** Any JSON value as text to read. */
export function formatValue(value: unknown) {
  return typeof value === "string" ? value : JSON.stringify(value ?? null, null, 2);
}
