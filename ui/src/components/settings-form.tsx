import type { ReactNode } from "react";
import { queryClient } from "@/api/cache";
import { Form } from "./form";
import { Section } from "./layout";

interface Props {
  title: string;
  draft: { isChanged: boolean; reset: () => void };
  save: () => Promise<unknown>;
  /** Controls beside the Save button. */
  extras?: ReactNode;
  children: ReactNode;
}

/** A titled card of settings with its own Save button. */
export function SettingsForm({ title, draft, save, extras, children }: Props) {
  async function saveAndReload() {
    await save();
    // Dropping the edits any sooner would show the old values for a moment.
    await queryClient.refetchQueries({ type: "active" });
    draft.reset();
  }

  return (
    <Section title={title}>
      <Form
        submit="Save"
        done="Saved"
        action={saveAndReload}
        disabled={!draft.isChanged}
        extras={extras}
        className="card p-4"
      >
        {children}
      </Form>
    </Section>
  );
}
