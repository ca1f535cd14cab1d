import { api } from "@/api/client";
import { TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { useDraft } from "@/lib/use-draft";

export function PasswordForm({ replacesOne }: { replacesOne?: boolean }) {
  const draft = useDraft({ currentPassword: null as string | null, password: "", repeated: "" });

  async function save() {
    const { repeated, ...body } = draft.values;
    if (repeated !== body.password) throw new Error("The two passwords differ.");
    await api.PUT("/api/auth/password", { body });
    draft.reset();
  }

  return (
    <Form submit={replacesOne ? "Change password" : "Set password"} done="Password saved" action={save}>
      {replacesOne && (
        <TextField
          label="Current password"
          type="password"
          autoComplete="current-password"
          {...draft.optional("currentPassword")}
        />
      )}
      <TextField
        label="New password"
        type="password"
        autoComplete="new-password"
        required
        autoFocus={!replacesOne}
        {...draft.text("password")}
      />
      <TextField label="Repeat it" type="password" autoComplete="new-password" required {...draft.text("repeated")} />
    </Form>
  );
}
