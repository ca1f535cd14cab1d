import { useNavigate } from "@tanstack/react-router";
import { queryClient } from "@/api/cache";
import { api, inCompany, reply, withIds } from "@/api/client";
import type { Skill } from "@/api/types";
import { FormDialog } from "@/components/dialog";
import { TextAreaField, TextField } from "@/components/fields";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";
import { MAIN_FILE, skillsQuery } from "./skills";

const SOURCE_TEXT = { spellCheck: false, className: "min-h-48 font-mono text-xs" };

/** Writes the files that have a text, and removes those that have `null`. */
export function writeFiles(companyId: string, skill: Skill, files: Record<string, string | null>) {
  return api.PATCH("/api/companies/{companyId}/skills/{key}", {
    ...withIds({ companyId, key: skill.name }),
    body: { files },
  });
}

export function NewSkill({ onClose }: { onClose: () => void }) {
  const company = useCompany().id;
  const navigate = useNavigate({ from: "/$company" });
  const draft = useDraft({ name: "", description: "", steps: "" });

  async function create() {
    const { name, description, steps } = draft.values;
    // A JSON string is valid YAML, whatever it holds.
    const text = `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n\n${steps}\n`;
    const body = { files: { [MAIN_FILE]: text } };
    const skill = await reply(api.POST("/api/companies/{companyId}/skills", { ...inCompany(company), body }));
    await queryClient.refetchQueries(skillsQuery(company));
    await navigate({ to: "/$company/skills/$skill", params: { skill: skill.name } });
  }

  return (
    <FormDialog wide title="New skill" submit="Create skill" action={create} onClose={onClose}>
      <TextField label="Name" placeholder="release-notes" required {...draft.text("name")} />
      <TextField
        label="When to use it"
        hint="An agent that has the skill reads this on every run, so keep it short."
        required
        {...draft.text("description")}
      />
      <TextAreaField label="Steps" hint="Markdown." required {...SOURCE_TEXT} {...draft.text("steps")} />
    </FormDialog>
  );
}

interface FileProps {
  skill: Skill;
  /** Without it, a new file is added. */
  file?: { path: string; content: string };
  onClose: () => void;
}

export function FileDialog({ skill, file, onClose }: FileProps) {
  const company = useCompany().id;
  const draft = useDraft(file ?? { path: "", content: "" });

  async function save() {
    const path = draft.values.path.trim();
    if (!file && skill.files.some((other) => other.path === path)) throw new Error(`\`${path}\` is there already.`);
    await writeFiles(company, skill, { [file?.path ?? path]: draft.values.content });
  }

  return (
    <FormDialog wide title={file ? `Edit ${file.path}` : "New file"} submit="Save file" action={save} onClose={onClose}>
      {!file && <TextField label="Path" placeholder="references/style.md" required {...draft.text("path")} />}
      <TextAreaField label="Text" {...SOURCE_TEXT} {...draft.text("content")} />
    </FormDialog>
  );
}
