import type { Agent } from "@/api/types";
import { FieldRow, labelledChoices, namedChoices, SelectField, TextAreaField, TextField } from "@/components/fields";
import type { Draft } from "@/lib/use-draft";
import { ROLES } from "@/records/agent";
import { useAgents } from "@/shell/company";

export type Profile = Pick<Agent, "name" | "role" | "title" | "reportsTo" | "capabilities" | "instructions">;

export function ProfileFields({ draft, agentId }: { draft: Draft<Profile>; agentId?: string }) {
  const managers = useAgents().filter(({ id }) => id !== agentId);
  return (
    <>
      <FieldRow>
        <TextField label="Name" required {...draft.text("name")} />
        <TextField label="Job title" {...draft.optional("title")} />
      </FieldRow>
      <FieldRow>
        <SelectField label="Role" choices={labelledChoices(ROLES)} {...draft.text("role")} />
        <SelectField
          label="Reports to"
          blank="The board"
          choices={namedChoices(managers)}
          {...draft.optional("reportsTo")}
        />
      </FieldRow>
      <TextField
        label="Good at"
        hint="Colleagues read this when they hand out work."
        {...draft.optional("capabilities")}
      />
      <TextAreaField label="Instructions" hint="Every run is given these." {...draft.optional("instructions")} />
    </>
  );
}
