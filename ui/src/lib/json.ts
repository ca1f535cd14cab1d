// Readers for free JSON, such as an approval's payload, in which an agent may have put anything.

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown) => (typeof value === "string" && value ? value : undefined);
export const asNumber = (value: unknown) => (typeof value === "number" ? value : undefined);

export function omit(object: JsonObject, keys: readonly string[]): JsonObject {
  return Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));
}

export function isBlank(value: unknown) {
  return value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);
}
