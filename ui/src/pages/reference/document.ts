// The parts of OpenAPI 3.1 that the server's document uses.

export interface Schema {
  $ref?: string;
  type?: string | string[];
  format?: string;
  description?: string;
  enum?: unknown[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  allOf?: Schema[];
  oneOf?: Schema[];
  minimum?: number;
  maximum?: number;
  maxLength?: number;
}

export interface Body {
  description?: string;
  content?: Record<string, { schema?: Schema }>;
}

export interface Operation {
  method: string;
  path: string;
  tags?: string[];
  summary?: string;
  description?: string;
  "x-access"?: string;
  parameters?: { name: string; in: string; required?: boolean; description?: string; schema?: Schema }[];
  requestBody?: Body;
  responses?: Record<string, Body>;
}

export interface ApiDocument {
  info: { version: string; description?: string };
  paths: Record<string, Record<string, Omit<Operation, "method" | "path">>>;
  components?: { schemas?: Record<string, Schema> };
}

export interface SchemaField {
  name: string;
  schema: Schema;
  required: boolean;
}

export function operationsOf(document: ApiDocument): Operation[] {
  return Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
  );
}

const nameIn = (reference: string) => reference.slice(reference.lastIndexOf("/") + 1);
const alternatives = (schema: Schema) => schema.oneOf?.filter(({ type }) => type !== "null") ?? [];

/** What a schema stands for, past references, lists and "or null". */
export function coreOf(schema: Schema, document: ApiDocument): Schema {
  const [only, second] = alternatives(schema);
  const inner = schema.$ref
    ? document.components?.schemas?.[nameIn(schema.$ref)]
    : (schema.items ?? (second ? undefined : only));
  if (!inner) return schema;
  const core = coreOf(inner, document);
  return { ...core, description: schema.description ?? core.description };
}

export function fieldsOf(schema: Schema, document: ApiDocument): SchemaField[] {
  const { allOf = [], properties = {}, required = [], ...core } = coreOf(schema, document);
  return [
    ...allOf.flatMap((part) => fieldsOf(part, document)),
    ...alternatives(core).map((option, at) => ({ name: at ? "or" : "either", schema: option, required: false })),
    ...Object.entries(properties).map(([name, field]) => ({ name, schema: field, required: required.includes(name) })),
  ];
}

export function typeName(schema: Schema, document: ApiDocument): string {
  if (schema.$ref) {
    const target = coreOf(schema, document);
    return fieldsOf(target, document).length > 0 ? nameIn(schema.$ref) : typeName(target, document);
  }
  if (schema.oneOf) return [...new Set(schema.oneOf.map((option) => typeName(option, document)))].join(" | ");
  const describe = (type: string) => {
    if (type === "array") return `${typeName(schema.items ?? {}, document)}[]`;
    return type === "string" ? (schema.format ?? type) : type;
  };
  return [schema.type ?? (schema.allOf ? "object" : "any")].flat().map(describe).join(" | ");
}
