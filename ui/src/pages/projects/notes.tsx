import { useInfiniteQuery } from "@tanstack/react-query";
import { Pencil, Plus } from "lucide-react";
import { api, withIds } from "@/api/client";
import { readPages } from "@/api/queries";
import type { Project, ProjectNote } from "@/api/types";
import { DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { DialogButton, FormDialog } from "@/components/dialog";
import { choicesOf, SelectField, TextAreaField } from "@/components/fields";
import { Section } from "@/components/layout";
import { LoadedRows, ShowMore } from "@/components/states";
import { Ago } from "@/components/time";
import { humanize } from "@/lib/format";
import { useDraft } from "@/lib/use-draft";
import { Author } from "@/records/agent";
import { IssueLink } from "@/records/issue";

const KINDS: ProjectNote["kind"][] = ["discovery", "trap"];

export function Notes({ project: { id: projectId } }: { project: Project }) {
  const query = useInfiniteQuery(
    readPages(
      ["notes", projectId],
      (cursor) => api.GET("/api/projects/{projectId}/notes", withIds({ projectId }, { cursor, limit: 100 })),
      ["note"],
    ),
  );
  const add = (
    <DialogButton needs="member" icon={Plus} dialog={(close) => <NoteDialog projectId={projectId} onClose={close} />}>
      Note
    </DialogButton>
  );
  return (
    <Section title="Shared notes" actions={add}>
      <LoadedRows query={query} none="No notes yet. Agents record what they find out, and later runs are told.">
        {(note) => <Note key={note.id} note={note} />}
      </LoadedRows>
      <ShowMore query={query} />
    </Section>
  );
}

function Note({ note }: { note: ProjectNote }) {
  return (
    <article className="flex items-start gap-1 py-2.5 pr-1.5 pl-3">
      <div className="flex min-w-0 flex-1 flex-col gap-1.5">
        {/* As plain text, which is how a run is told it. */}
        <p className="wrap-anywhere whitespace-pre-wrap">{note.body}</p>
        <p className="flex flex-wrap items-center gap-2 text-xs text-muted">
          <Badge tone={note.kind === "trap" ? "warn" : "neutral"}>{humanize(note.kind)}</Badge>
          <Author agentId={note.authorAgentId} userId={note.authorUserId} />
          <Ago time={note.createdAt} />
          {note.issueId && (
            <IssueLink issue={note.issueId} className="link">
              Its issue
            </IssueLink>
          )}
        </p>
      </div>
      <DialogButton
        icon={Pencil}
        label="Edit note"
        dialog={(close) => <NoteDialog note={note} projectId={note.projectId} onClose={close} />}
      />
      <DeleteButton
        name="note"
        consequence="Later runs are no longer told it."
        action={() => api.DELETE("/api/notes/{noteId}", withIds({ noteId: note.id }))}
      />
    </article>
  );
}

function NoteDialog({ note, projectId, onClose }: { note?: ProjectNote; projectId: string; onClose: () => void }) {
  const draft = useDraft<Pick<ProjectNote, "body" | "kind">>(note ?? { body: "", kind: "discovery" });
  const save = () =>
    note
      ? api.PATCH("/api/notes/{noteId}", { ...withIds({ noteId: note.id }), body: draft.edits })
      : api.POST("/api/projects/{projectId}/notes", { ...withIds({ projectId }), body: draft.values });
  return (
    <FormDialog title={note ? "Edit note" : "New note"} submit="Save note" action={save} onClose={onClose}>
      <TextAreaField label="What later work should know" required {...draft.text("body")} />
      <SelectField label="Kind" choices={choicesOf(KINDS)} {...draft.text("kind")} />
    </FormDialog>
  );
}
