import { useQuery } from "@tanstack/react-query";
import { useNavigate, useParams, useSearch } from "@tanstack/react-router";
import { Pencil, Trash2 } from "lucide-react";
import { lazy, Suspense, useState } from "react";
import { api, present, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { IssueDetail } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { Button } from "@/components/button";
import { choicesOf } from "@/components/fields";
import { Form } from "@/components/form";
import { Only } from "@/components/rights";
import { Tabs } from "@/components/layout";
import { Loaded, Loading } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { useSearchParams } from "@/lib/use-search-params";
import { MarkdownEditor } from "@/markdown/editor";
import { Markdown } from "@/markdown/markdown";
import { SlotSections } from "@/plugins/slots";
import { IssueLink } from "@/records/issue";
import { useMe } from "@/shell/company";
import { Page } from "@/shell/page";
import { Additions } from "./additions";
import { Attachments } from "./attachments";
import { Composer } from "./composer";
import { Documents } from "./documents";
import { Following } from "./following";
import { Properties } from "./properties";
import { Approvals, Blockers, SubIssues } from "./relations";
import { Thread } from "./thread";
import { WaitingFor } from "./waiting-for";

const IssueChanges = lazy(() => import("../merges/issue-changes"));

const TABS = choicesOf(["discussion", "changes"]);

export default function IssuePage() {
  const reference = useParams({ from: "/$company/issues/$issue" }).issue;
  const { value: tab = "discussion", onChange } = useSearchParams(useSearch({ from: "/$company/issues/$issue" }))(
    "tab",
  );
  const { canWrite } = useMe();
  const path = withIds({ issueId: reference });
  const query = useQuery(read(["issue", reference], () => present(api.GET("/api/issues/{issueId}", path))));
  const overview = useQuery(read(["issue-overview", reference], () => api.GET("/api/issues/{issueId}/overview", path)));
  const entity = query.data && ({ type: "issue", id: query.data.id, projectId: query.data.projectId } as const);
  return (
    <Page
      under="Issues"
      entity={entity}
      title={query.data?.identifier ?? "Issue"}
      actions={
        <>
          {overview.data && <Following issue={reference} overview={overview.data} />}
          {query.data && <DeleteIssue issue={query.data} />}
        </>
      }
    >
      <Loaded query={query}>
        {(issue) => (
          <div className="grid grid-cols-1 gap-x-10 gap-y-5 lg:grid-cols-[minmax(0,1fr)_15rem] lg:grid-rows-[auto_1fr]">
            <Summary issue={issue} />
            <div className="lg:row-span-2">
              <Properties issue={issue} overview={overview.data} />
            </div>
            <div className="flex flex-col gap-6">
              {(issue.projectId ?? tab === "changes") && (
                <Tabs label="Sections" tabs={TABS} value={tab} onChange={onChange} />
              )}
              {tab === "changes" ? (
                <Suspense fallback={<Loading />}>
                  <IssueChanges issueId={issue.id} />
                </Suspense>
              ) : (
                <>
                  {canWrite && <Additions issue={issue} />}
                  <Loaded query={overview}>
                    {({ children, approvals, blockerGraph, attachments }) => (
                      <>
                        <Approvals approvals={approvals} />
                        <SubIssues issues={children} />
                        <Blockers issue={issue} graph={blockerGraph} />
                        <Attachments attachments={attachments} />
                      </>
                    )}
                  </Loaded>
                  <Documents issue={issue} />
                  <SlotSections types={["taskDetailView"]} entity={entity} />
                  <Thread issue={issue} overview={overview.data} />
                  {canWrite && <Composer issue={issue} />}
                </>
              )}
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Summary({ issue }: { issue: IssueDetail }) {
  const [editing, setEditing] = useState(false);
  if (editing) return <SummaryForm issue={issue} onClose={() => setEditing(false)} />;
  return (
    <div className="flex flex-col gap-3">
      {issue.ancestors.length > 0 && (
        <p className="flex flex-wrap gap-x-1.5 text-muted">
          Sub-issue of
          {issue.ancestors.map(({ id, identifier, title }, at) => (
            <IssueLink key={id} issue={identifier} className="truncate text-soft hover:underline">
              {at > 0 && "in "}
              {identifier} {title}
            </IssueLink>
          ))}
        </p>
      )}
      <div className="flex items-start gap-2">
        <h2 className="flex-1 text-xl font-semibold tracking-tight wrap-anywhere">{issue.title}</h2>
        <Only needs="member">
          <Button icon={Pencil} label="Edit title and description" onClick={() => setEditing(true)} />
        </Only>
      </div>
      <WaitingFor issue={issue} />
      {issue.description && <Markdown>{issue.description}</Markdown>}
    </div>
  );
}

function SummaryForm({ issue, onClose }: { issue: IssueDetail; onClose: () => void }) {
  const draft = useDraft({ title: issue.title, description: issue.description });
  const save = () => api.PATCH("/api/issues/{issueId}", { ...withIds({ issueId: issue.id }), body: draft.edits });
  return (
    <Form submit="Save" action={save} onSaved={onClose} onCancel={onClose}>
      <input aria-label="Title" required autoFocus className="control text-lg font-semibold" {...draft.text("title")} />
      <MarkdownEditor
        label="Description"
        value={draft.values.description ?? ""}
        onChange={(description) => draft.set({ description })}
      />
    </Form>
  );
}

function DeleteIssue({ issue }: { issue: IssueDetail }) {
  const navigate = useNavigate({ from: "/$company" });
  const consequence = "Its comments, documents and attachments go with it. To keep them, cancel the issue instead.";
  return (
    <ActionButton
      look="quiet"
      icon={Trash2}
      confirm={{ title: `Delete ${issue.identifier}?`, consequence, verb: "Delete issue" }}
      action={() =>
        api
          .DELETE("/api/issues/{issueId}", withIds({ issueId: issue.id }))
          .then(() => navigate({ to: "/$company/issues" }))
      }
    >
      Delete
    </ActionButton>
  );
}
