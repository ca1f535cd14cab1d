import type { Approval } from "@/api/types";
import { Disclosure, Facts } from "@/components/layout";
import { plural } from "@/lib/format";
import { asList, asObject, asText, isBlank, type JsonObject, omit } from "@/lib/json";
import { type Branch, nest } from "@/lib/tree";
import { Markdown } from "@/markdown/markdown";
import { IssueStatusIcon } from "@/records/issue";
import { JsonFacts } from "@/records/values";
import { AgentByName, HireFacts } from "./hire";

/** Turns an entry's `key` into its name or title. Anything else is a record that exists, and stays as written. */
type Namer = (key: unknown) => string | undefined;

/** The agents and the tree of issues that approving a plan creates. */
export function Plan({ approval }: { approval: Approval }) {
  const hires = asList(approval.payload.agents).map(asObject);
  const issues = asList(approval.payload.issues).map(asObject);
  const namer =
    (entries: JsonObject[], field: string): Namer =>
    (key) =>
      asText(key) && (asText(entries.find((entry) => entry.key === key)?.[field]) ?? asText(key));
  const names = { agent: namer(hires, "name"), issue: namer(issues, "title") };
  return (
    <>
      {hires.length > 0 && <h3 className="font-semibold">Hires {plural(hires.length, "agent")}</h3>}
      <div className="grid gap-2 empty:hidden lg:grid-cols-2">
        {hires.map((hire, at) => (
          <div key={at} className="rounded-lg border p-3 text-xs only:col-span-full">
            <HireFacts
              hire={{ ...hire, reportsTo: names.agent(hire.reportsTo) }}
              defaultManagerId={approval.requestedByAgentId}
            />
          </div>
        ))}
      </div>
      {issues.length > 0 && (
        <>
          <h3 className="font-semibold">Creates {plural(issues.length, "issue")}</h3>
          <Issues
            branches={nest(
              issues,
              (issue) => issue.key,
              (issue) => issue.parent,
            )}
            names={names}
          />
        </>
      )}
    </>
  );
}

function Issues({ branches, names }: { branches: Branch<JsonObject>[]; names: Record<"agent" | "issue", Namer> }) {
  return (
    <ul className="flex flex-col gap-2">
      {branches.map(({ item, children }, at) => {
        const blockers = asList(item.blockedBy).map(names.issue);
        const description = asText(item.description);
        const others = omit(item, [
          "key",
          "title",
          "description",
          "assignee",
          "assigneeAgentId",
          "blockedBy",
          "parent",
        ]);
        return (
          <li key={at}>
            <div className="flex items-start gap-2">
              <span className="mt-0.5">
                <IssueStatusIcon status="todo" />
              </span>
              <p className="min-w-0 flex-1 font-medium wrap-anywhere">{asText(item.title)}</p>
              <span className="max-w-1/3 truncate text-soft">
                <AgentByName name={names.agent(item.assignee) ?? asText(item.assigneeAgentId)} fallback="Unassigned" />
              </span>
            </div>
            <div className="ml-2 flex flex-col gap-1 border-l pl-4">
              {blockers.length > 0 && <p className="text-xs wrap-anywhere text-muted">After: {blockers.join("; ")}</p>}
              {(description ?? !isBlank(others)) && (
                <Disclosure summary="Details">
                  {description && <Markdown>{description}</Markdown>}
                  <Facts>
                    <JsonFacts object={others} />
                  </Facts>
                </Disclosure>
              )}
              {children.length > 0 && (
                <div className="mt-1">
                  <Issues branches={children} names={names} />
                </div>
              )}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
