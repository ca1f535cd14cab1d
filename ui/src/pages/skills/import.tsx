import { useState } from "react";
import { toast } from "sonner";
import { api, inCompany, reply } from "@/api/client";
import { FormDialog } from "@/components/dialog";
import { CheckField, Hint, TextField } from "@/components/fields";
import { Tabs } from "@/components/layout";
import { plural } from "@/lib/format";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";

const KINDS = [
  { value: "git", label: "Git repository" },
  { value: "archive", label: "Archive" },
  { value: "folder", label: "Folder" },
] as const;

export function ImportSkills({ onClose }: { onClose: () => void }) {
  const company = useCompany().id;
  const [kind, setKind] = useState<(typeof KINDS)[number]["value"]>("git");
  const [archive, setArchive] = useState<File>();
  const draft = useDraft({ url: "", ref: "", folder: "", path: "", replace: false });

  function send() {
    const { url, ref, folder, path, replace } = draft.values;
    const options = { path: path.trim() || undefined, replace };
    if (kind === "archive") {
      return api.POST("/api/companies/{companyId}/skill-imports/archive", {
        ...inCompany(company, options),
        headers: { "Content-Type": "application/octet-stream" },
        body: "",
        bodySerializer: () => archive,
      });
    }
    const source = kind === "git" ? { url, ref: ref.trim() || undefined } : { folder };
    return api.POST("/api/companies/{companyId}/skill-imports", {
      ...inCompany(company),
      body: { ...source, ...options },
    });
  }

  async function importAll() {
    const changed = (await reply(send())).filter(({ outcome }) => outcome !== "unchanged").length;
    toast.success(changed > 0 ? `Imported ${plural(changed, "skill")}` : "Nothing has changed");
  }

  return (
    <FormDialog title="Import skills" submit="Import skills" action={importAll} onClose={onClose}>
      <Tabs label="Source" tabs={KINDS} value={kind} onChange={setKind} />
      {kind === "git" && (
        <>
          <TextField label="URL" hint="A repository, or a folder's page on GitHub." required {...draft.text("url")} />
          <TextField label="Branch, tag or commit" placeholder="The default branch" {...draft.text("ref")} />
        </>
      )}
      {kind === "archive" && (
        <TextField
          label="A zip or tar.gz file"
          type="file"
          accept=".zip,.skill,.gz,.tgz"
          required
          onChange={({ target }) => setArchive(target.files?.[0])}
        />
      )}
      {kind === "folder" && (
        <TextField label="Folder on the server" hint="An absolute path." required {...draft.text("folder")} />
      )}
      <TextField label="Only below this path" placeholder="Every skill in the source" {...draft.text("path")} />
      <CheckField label="Replace skills of the same name" {...draft.flag("replace")} />
      <Hint>A skill can make an agent run commands. Read it before you attach it.</Hint>
    </FormDialog>
  );
}
