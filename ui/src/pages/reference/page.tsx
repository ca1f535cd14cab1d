import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { SearchX } from "lucide-react";
import { useState } from "react";
import { api, reply } from "@/api/client";
import { Rows, Section } from "@/components/layout";
import { matchesWords } from "@/lib/lists";
import { Empty, Loaded } from "@/components/states";
import { humanize } from "@/lib/format";
import { useTitle } from "@/lib/use-title";
import { Markdown } from "@/markdown/markdown";
import { type ApiDocument, operationsOf } from "./document";
import { OperationView } from "./operation";

export default function ReferencePage() {
  const [filter, setFilter] = useState("");
  const document = useQuery({
    queryKey: ["openapi"],
    queryFn: () => reply<unknown>(api.GET("/api/openapi.json")) as Promise<ApiDocument>,
    meta: { staleOn: [] },
  });
  useTitle("API reference");
  return (
    <div className="min-h-dvh bg-page">
      <header className="sticky top-0 z-10 flex h-13 items-center gap-3 border-b bg-page px-4">
        <Link to="/" className="shrink-0">
          <img src="/icon.svg" alt="Holdco" className="size-6" />
        </Link>
        <h1 className="flex-1 font-semibold whitespace-nowrap">API reference</h1>
        <input
          type="search"
          aria-label="Filter operations"
          placeholder="Filter operations…"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          className="control max-w-72"
        />
      </header>
      <main>
        <Loaded query={document}>{(document) => <Operations document={document} filter={filter} />}</Loaded>
      </main>
    </div>
  );
}

function Operations({ document, filter }: { document: ApiDocument; filter: string }) {
  const matching = operationsOf(document).filter(({ method, path, summary = "", tags = [] }) =>
    matchesWords(filter, method, path, summary, ...tags),
  );
  const byTag = [...Map.groupBy(matching, ({ tags }) => tags?.[0] ?? "other")].sort(([a], [b]) => a.localeCompare(b));
  return (
    <div className="mx-auto flex max-w-6xl items-start gap-8 p-4 md:p-6">
      <nav aria-label="Topics" className="sticky top-19 hidden w-44 shrink-0 md:block">
        {byTag.map(([tag, operations]) => (
          <a
            key={tag}
            href={`#${tag}`}
            className="flex h-7 items-center justify-between rounded-md px-2 text-soft hover:bg-hover"
          >
            {humanize(tag)}
            <span className="text-xs text-muted">{operations.length}</span>
          </a>
        ))}
      </nav>
      <div className="flex min-w-0 flex-1 flex-col gap-6">
        {!filter && (
          <div className="flex flex-col gap-2">
            <Markdown>{document.info.description ?? ""}</Markdown>
            <p className="text-muted">
              Version {document.info.version}. The same as data:{" "}
              <a href="/api/openapi.json" className="link">
                openapi.json
              </a>
            </p>
          </div>
        )}
        {byTag.map(([tag, operations]) => (
          <div key={tag} id={tag} className="scroll-mt-16">
            <Section title={humanize(tag)}>
              <Rows>
                {operations.map((operation) => (
                  <OperationView key={operation.method + operation.path} operation={operation} document={document} />
                ))}
              </Rows>
            </Section>
          </div>
        ))}
        {byTag.length === 0 && <Empty icon={SearchX} title="No operation matches" />}
      </div>
    </div>
  );
}
