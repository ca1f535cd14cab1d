import { useState } from "react";
import { api, inCompany } from "@/api/client";
import type { Company } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { DialogButton, FormDialog } from "@/components/dialog";
import { CheckField, TextAreaField, TextField } from "@/components/fields";
import { Rows, Section } from "@/components/layout";
import { SettingsForm } from "@/components/settings-form";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";
import { Budgets } from "../costs/budgets";
import { WorkingHoursSettings } from "./working-hours";

const ARCHIVING = "Archiving stops every run and keeps every record. You can resume the company later.";

export function CompanySettings() {
  const company = useCompany();
  const { id, name, description, requireBoardApprovalForNewAgents } = company;
  const draft = useDraft({ name, description, requireBoardApprovalForNewAgents });
  return (
    <>
      <SettingsForm
        title="Company"
        draft={draft}
        save={() => api.PATCH("/api/companies/{companyId}", { ...inCompany(id), body: draft.edits })}
      >
        <TextField
          label="Name"
          required
          hint={`Issues keep the prefix ${company.issuePrefix}.`}
          {...draft.text("name")}
        />
        <TextAreaField label="Description" {...draft.optional("description")} />
        <CheckField
          label="Hires need the board's approval"
          hint="An agent that another agent hires does nothing until you approve it."
          {...draft.flag("requireBoardApprovalForNewAgents")}
        />
      </SettingsForm>
      <Budgets only={{ scopeType: "company", scopeId: id }} />
      <WorkingHoursSettings
        hours={company.workingHours}
        otherwise="runs start at any time"
        save={(body) => api.PATCH("/api/companies/{companyId}", { ...inCompany(id), body })}
      />
      <Section title="Close the company">
        <Rows>
          {company.status !== "archived" && (
            <div className="row">
              <p className="flex-1 text-soft">{ARCHIVING}</p>
              <ActionButton
                confirm={{ title: `Archive ${name}?`, consequence: ARCHIVING, verb: "Archive" }}
                action={() => api.POST("/api/companies/{companyId}/archive", inCompany(id))}
              >
                Archive
              </ActionButton>
            </div>
          )}
          <div className="row">
            <p className="flex-1 text-soft">Deleting removes its agents, issues, files and secrets for good.</p>
            <DialogButton
              needs="owner"
              look="danger"
              dialog={(close) => <DeleteCompany company={company} onClose={close} />}
            >
              Delete
            </DialogButton>
          </div>
        </Rows>
      </Section>
    </>
  );
}

function DeleteCompany({ company, onClose }: { company: Company; onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const remove = () => api.DELETE("/api/companies/{companyId}", inCompany(company.id)).then(() => location.assign("/"));
  return (
    <FormDialog
      title={`Delete ${company.name}?`}
      submit="Delete for good"
      look="danger"
      disabled={typed !== company.name}
      action={remove}
      onClose={onClose}
    >
      <TextField
        label="Type the company's name to confirm"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
    </FormDialog>
  );
}
