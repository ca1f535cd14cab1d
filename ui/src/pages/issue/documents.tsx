import { useQuery } from "@tanstack/react-query";
import { FileText, History, Pencil } from "lucide-react";
import { useState } from "react";
import { api, withIds, hasStatus, reply } from "@/api/client";
import { readAll } from "@/api/queries";
import type { IssueDetail, Revision } from "@/api/types";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { Button } from "@/components/button";
import { DialogButton, FormDialog } from "@/components/dialog";
import { Hint, Select, TextField } from "@/components/fields";
import { Rows, Section } from "@/components/layout";
import { Loaded } from "@/components/states";
import { TextDiff } from "@/components/text-diff";
import { Ago } from "@/components/time";
import { useDraft } from "@/lib/use-draft";
import { MarkdownEditor } from "@/markdown/editor";
import { Markdown } from "@/markdown/markdown";
import { Author } from "@/records/agent";

const DOCUMENT = "/api/issues/{issueId}/documents/{key}";

export function Documents({ issue }: { issue: IssueDetail }) {
  const [openKey, setOpenKey] = useState<string>();
  if (issue.documentSummaries.length === 0) return null;
  return (
    <Section title="Documents">
      <Rows>
        {issue.documentSummaries.map(({ key, title, latestRevisionNumber, updatedAt }) => (
          <div key={key}>
            <button
              type="button"
              data-row
              aria-expanded={key === openKey}
              onClick={() => setOpenKey(key === openKey ? undefined : key)}
              className="row w-full text-left hover:bg-hover"
            >
              <FileText className="text-muted" />
              <span className="flex-1 truncate font-medium">{title ?? key}</span>
              <span className="text-muted">Revision {latestRevisionNumber}</span>
              <Ago time={updatedAt} />
            </button>
            {key === openKey && <OpenDocument issueId={issue.id} documentKey={key} />}
          </div>
        ))}
      </Rows>
    </Section>
  );
}

function OpenDocument({ issueId, documentKey }: { issueId: string; documentKey: string }) {
  const path = { issueId, key: documentKey };
  const query = useQuery(
    readAll(["revisions", path], (cursor) => api.GET(`${DOCUMENT}/revisions`, withIds(path, { cursor })), ["issue"]),
  );
  return <Loaded query={query}>{(revisions) => <Revisions issueId={issueId} revisions={revisions} />}</Loaded>;
}

/** `revisions` has the newest first. */
function Revisions({ issueId, revisions }: { issueId: string; revisions: Revision[] }) {
  const [chosenId, setChosenId] = useState<string>();
  const [showsChanges, setShowsChanges] = useState(false);
  const at = Math.max(
    0,
    revisions.findIndex(({ id }) => id === chosenId),
  );
  const [shown, previous] = [revisions[at], revisions[at + 1]];
  if (!shown) return null;
  const path = { issueId, key: shown.key };
  const restore = async () => {
    await api.POST(`${DOCUMENT}/revisions/{revisionId}/restore`, withIds({ ...path, revisionId: shown.id }));
    setChosenId(undefined);
  };
  const choices = revisions.map(({ id, revisionNumber }) => ({ value: id, label: `Revision ${revisionNumber}` }));
  return (
    <div className="flex flex-col gap-3 border-t p-3">
      <div className="flex flex-wrap items-center gap-2">
        <Select
          aria-label="Revision"
          choices={choices}
          value={shown.id}
          onChange={(event) => setChosenId(event.target.value)}
          className="w-auto md:min-h-7 md:py-0"
        />
        <Author agentId={shown.createdByAgentId} userId={shown.createdByUserId} />
        <span className="min-w-0 flex-1 truncate text-muted">{shown.changeSummary}</span>
        {previous && (
          <Button look="quiet" onClick={() => setShowsChanges(!showsChanges)}>
            {showsChanges ? "Show text" : "Show changes"}
          </Button>
        )}
        {at > 0 && (
          <ActionButton needs="member" icon={History} action={restore}>
            Restore
          </ActionButton>
        )}
        <DialogButton
          needs="member"
          icon={Pencil}
          dialog={(close) => <DocumentDialog issueId={issueId} latest={revisions[0]} onClose={close} />}
        >
          Edit
        </DialogButton>
        <DeleteButton
          name={shown.title ?? shown.key}
          consequence="All its revisions go with it."
          action={() => api.DELETE(DOCUMENT, withIds(path))}
        />
      </div>
      {showsChanges && previous ? (
        <TextDiff before={previous.body} after={shown.body} />
      ) : (
        <Markdown>{shown.body}</Markdown>
      )}
    </div>
  );
}

export function DocumentDialog({
  issueId,
  latest,
  onClose,
}: {
  issueId: string;
  latest?: Revision;
  onClose: () => void;
}) {
  // The edit stays based on what the writer saw, so that the server can refuse to overwrite a later revision.
  const [base] = useState(latest);
  const [overwrites, setOverwrites] = useState<string>();
  const draft = useDraft({ title: base?.title ?? "", body: base?.body ?? "", changeSummary: "" });
  const { title, body, changeSummary } = draft.values;

  async function save() {
    const params = { path: { issueId, key: base?.key ?? keyFor(title) } };
    const fields = {
      title: title || undefined,
      body,
      changeSummary: changeSummary || undefined,
      baseRevisionId: overwrites ?? base?.id,
    };
    try {
      await api.PUT(DOCUMENT, { params, body: { format: "markdown", ...fields } });
    } catch (error) {
      if (!hasStatus(error, 409)) throw error;
      if (!base) throw new Error("The issue has a document of this name. Choose another title.", { cause: error });
      setOverwrites((await reply(api.GET(DOCUMENT, { params }))).latestRevisionId);
      throw new Error("Someone saved a newer revision meanwhile. Save again to replace it; it stays in the history.", {
        cause: error,
      });
    }
  }

  return (
    <FormDialog
      wide
      title={base ? "Edit document" : "New document"}
      submit="Save document"
      action={save}
      onClose={onClose}
      extras={base && <Hint>Every save is a new revision.</Hint>}
    >
      <TextField label="Title" required={!base} {...draft.text("title")} />
      <MarkdownEditor label="Text" value={body} onChange={(text) => draft.set({ body: text })} />
      {base && <TextField label="What changed" {...draft.text("changeSummary")} />}
    </FormDialog>
  );
}

/** A key may hold only ASCII letters, digits and dashes, which some titles lack. */
function keyFor(title: string) {
  const words = title.toLowerCase().match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, 60) ?? `document-${Date.now()}`;
}
