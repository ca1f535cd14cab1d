import { type ReactNode, useState } from "react";
import { Hint, TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { Tabs } from "@/components/layout";
import { useDraft } from "@/lib/use-draft";
import { folderSource, type Source } from "./sending";

const KINDS = [
  { value: "archive", label: "Archive" },
  { value: "folder", label: "Folder" },
  { value: "git", label: "Git repository" },
] as const;

export function SourceForm({ extras, onChosen }: { extras?: ReactNode; onChosen: (source: Source) => void }) {
  const [kind, setKind] = useState<(typeof KINDS)[number]["value"]>("archive");
  const [files, setFiles] = useState<File[]>([]);
  const draft = useDraft({ url: "", ref: null as string | null, path: null as string | null });

  async function choose() {
    if (kind === "git") onChosen({ type: "git", ...draft.values });
    else if (kind === "folder") onChosen(await folderSource(files));
    else if (files[0]) onChosen(files[0]);
  }

  return (
    <Form submit="Preview" action={choose} extras={extras}>
      <Tabs label="Source" tabs={KINDS} value={kind} onChange={setKind} />
      {kind === "git" ? (
        <>
          <TextField label="URL" hint="A repository, or a folder's page on GitHub." required {...draft.text("url")} />
          <TextField label="Branch, tag or commit" placeholder="The default branch" {...draft.optional("ref")} />
          <TextField label="Folder in the repository" placeholder="The top" {...draft.optional("path")} />
        </>
      ) : (
        <TextField
          key={kind}
          label={kind === "archive" ? "A zip or tar.gz file" : "The folder with COMPANY.md"}
          type="file"
          required
          {...(kind === "archive" ? { accept: ".zip,.gz,.tgz" } : { webkitdirectory: "" })}
          onChange={({ target }) => setFiles([...(target.files ?? [])])}
        />
      )}
      <Hint>A package in the Agent Companies format, such as an export from Holdco or Paperclip.</Hint>
    </Form>
  );
}
