import { api, reply } from "@/api/client";
import type { ImportRequest } from "@/api/types";

export const EVERYTHING = { company: true, agents: true, projects: true, issues: true, skills: true };

/** An archive goes in a form, beside the request. Any other source is part of the request. */
export type Source = File | NonNullable<ImportRequest["source"]>;

function asRequest(source: Source, request: ImportRequest) {
  if (!(source instanceof File)) return { body: { ...request, source } };
  const form = new FormData();
  form.set("package", source);
  form.set("meta", JSON.stringify(request));
  return { body: request, bodySerializer: () => form };
}

export function previewImport(source: Source, request: ImportRequest) {
  return reply(api.POST("/api/companies/import/preview", asRequest(source, request)));
}

export function importPackage(source: Source, request: ImportRequest) {
  return reply(api.POST("/api/companies/import", asRequest(source, request)));
}

/** The files of a folder that was picked in the browser. */
export async function folderSource(picked: File[]): Promise<Source> {
  const wanted = picked.filter((file) => !/\/(\.git|node_modules)\//.test(file.webkitRelativePath));
  const encoded = wanted.map(async (file) => {
    const data = btoa(
      Array.from(new Uint8Array(await file.arrayBuffer()), (byte) => String.fromCharCode(byte)).join(""),
    );
    return [file.webkitRelativePath, { encoding: "base64", data }] as const;
  });
  return { type: "inline", files: Object.fromEntries(await Promise.all(encoded)) };
}
