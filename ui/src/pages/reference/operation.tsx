import clsx from "clsx";
import { useState } from "react";
import { Badge } from "@/components/badge";
import { humanize } from "@/lib/format";
import { Markdown } from "@/markdown/markdown";
import { type ApiDocument, type Body, fieldsOf, type Operation, typeName } from "./document";
import { FieldList } from "./schema-view";

const METHOD_COLORS: Record<string, string> = { GET: "text-good", POST: "text-accent", DELETE: "text-bad" };

interface Props {
  operation: Operation;
  document: ApiDocument;
}

export function OperationView({ operation, document }: Props) {
  const [open, setOpen] = useState(false);
  const { method, path, summary, "x-access": access } = operation;
  return (
    <div>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="row w-full items-start py-2 text-left hover:bg-hover"
      >
        <code className={clsx("w-12 shrink-0 text-xs leading-5 font-semibold", METHOD_COLORS[method] ?? "text-warn")}>
          {method}
        </code>
        <span className="min-w-0 flex-1">
          <code className="text-xs wrap-anywhere">{path}</code>
          <span className="block text-muted">{summary?.replaceAll("`", "")}</span>
        </span>
        {access && <Badge>{humanize(access)}</Badge>}
      </button>
      {open && <Details operation={operation} document={document} />}
    </div>
  );
}

function Details({ operation, document }: Props) {
  const { description, parameters = [], requestBody, responses = {} } = operation;
  return (
    <div className="flex flex-col gap-2 border-t bg-sunken p-4">
      {description && <Markdown>{description}</Markdown>}
      {[...Map.groupBy(parameters, (parameter) => parameter.in)].map(([place, group]) => {
        const fields = group.map(({ name, schema, description, required = false }) => ({
          name,
          required,
          schema: { ...schema, description },
        }));
        return (
          <div key={place} className="contents">
            <h3 className="font-semibold">{humanize(place)} parameters</h3>
            <FieldList fields={fields} document={document} />
          </div>
        );
      })}
      {requestBody && <BodyView title="Request" body={requestBody} document={document} />}
      {Object.entries(responses).map(([status, body]) => (
        <BodyView
          key={status}
          title={status === "default" ? "Any failure" : `Reply ${status}`}
          body={body}
          document={document}
        />
      ))}
    </div>
  );
}

function BodyView({ title, body, document }: { title: string; body: Body; document: ApiDocument }) {
  const [contentType, { schema } = { schema: undefined }] = Object.entries(body.content ?? {})[0] ?? [];
  return (
    <>
      <h3 className="mt-2 flex flex-wrap items-baseline gap-x-2 font-semibold">
        {title}
        {schema && <code className="text-xs font-normal">{typeName(schema, document)}</code>}
        <span className="text-xs font-normal text-muted">{contentType}</span>
      </h3>
      {body.description && <p className="text-soft">{body.description}</p>}
      {schema && <FieldList fields={fieldsOf(schema, document)} document={document} />}
    </>
  );
}
