import { ChevronRight } from "lucide-react";
import clsx from "clsx";
import { useState } from "react";
import { Markdown } from "@/markdown/markdown";
import { type ApiDocument, coreOf, fieldsOf, type SchemaField, typeName } from "./document";

export function FieldList({ fields, document }: { fields: SchemaField[]; document: ApiDocument }) {
  if (fields.length === 0) return null;
  return (
    <ul className="divide-y rounded-md border">
      {fields.map((field, at) => (
        <FieldView key={at} field={field} document={document} />
      ))}
    </ul>
  );
}

/** Nested fields are rendered on demand, because a schema may contain itself. */
function FieldView({ field, document }: { field: SchemaField; document: ApiDocument }) {
  const [open, setOpen] = useState(false);
  const core = coreOf(field.schema, document);
  const nested = fieldsOf(field.schema, document);
  const type = <code className="text-xs text-muted">{typeName(field.schema, document)}</code>;
  const limits = [
    core.enum && `One of ${core.enum.join(", ")}.`,
    core.maximum !== undefined && `From ${core.minimum ?? 0} to ${core.maximum}.`,
    core.maxLength !== undefined && `At most ${core.maxLength} characters.`,
  ].filter(Boolean);
  return (
    <li className="flex flex-col gap-1 px-3 py-2 wrap-anywhere">
      <div className="flex flex-wrap items-center gap-x-2">
        <code className="text-xs font-semibold">{field.name}</code>
        {nested.length > 0 ? (
          <button
            type="button"
            aria-expanded={open}
            onClick={() => setOpen(!open)}
            className="flex items-center rounded"
          >
            {type}
            <ChevronRight className={clsx("text-muted", open && "rotate-90")} />
          </button>
        ) : (
          type
        )}
        {field.required && <span className="text-xs text-warn">required</span>}
      </div>
      {core.description && (
        <div className="text-soft *:text-sm!">
          <Markdown>{core.description}</Markdown>
        </div>
      )}
      {limits.length > 0 && <p className="text-xs text-muted">{limits.join(" ")}</p>}
      {open && <FieldList fields={nested} document={document} />}
    </li>
  );
}
