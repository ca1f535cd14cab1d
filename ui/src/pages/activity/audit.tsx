import { Download, Eraser, ShieldCheck } from "lucide-react";
import { useState } from "react";
import { toast } from "sonner";
import { api, inCompany, reply } from "@/api/client";
import { Button } from "@/components/button";
import { DialogButton, FormDialog } from "@/components/dialog";
import { TextAreaField, TextField } from "@/components/fields";
import { Notice } from "@/components/notice";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";

export function AuditActions() {
  const company = useCompany().id;
  return (
    <>
      <DialogButton look="quiet" icon={ShieldCheck} dialog={(close) => <Verify onClose={close} />}>
        Verify
      </DialogButton>
      <Button look="quiet" icon={Download} onClick={() => location.assign(`/api/companies/${company}/audit/log`)}>
        Export
      </Button>
      <DialogButton look="quiet" icon={Eraser} dialog={(close) => <Erase onClose={close} />}>
        Erase a secret
      </DialogButton>
    </>
  );
}

function Verify({ onClose }: { onClose: () => void }) {
  const company = useCompany().id;
  const draft = useDraft({ head: "" });
  const [sound, setSound] = useState<{ rows: number; head: string | null }>();

  async function verify() {
    setSound(undefined);
    const request = inCompany(company, { head: draft.values.head || undefined });
    const verification = await reply(api.GET("/api/companies/{companyId}/audit/verification", request));
    if (verification.fault) throw new Error(verification.fault.message);
    setSound(verification);
  }

  return (
    <FormDialog title="Verify the log" submit="Verify" action={verify} onSaved={() => {}} onClose={onClose}>
      <TextField
        label="An earlier head"
        hint="With one, the check also shows a log that was cut short or written anew."
        {...draft.text("head")}
      />
      {sound && (
        <>
          <Notice tone="good">All {sound.rows} rows are sound. Keep this head somewhere else.</Notice>
          <p className="code-block select-all">{sound.head}</p>
        </>
      )}
    </FormDialog>
  );
}

function Erase({ onClose }: { onClose: () => void }) {
  const company = useCompany().id;
  const draft = useDraft({ text: "" });

  async function erase() {
    const request = { ...inCompany(company), body: draft.values };
    const { rows, runFiles } = await reply(api.POST("/api/companies/{companyId}/audit/erasures", request));
    const places = Object.values(rows).reduce((sum, count) => sum + count, runFiles);
    if (places === 0) throw new Error("That text is nowhere. It must be exactly as it was written.");
    toast.success(`Erased in ${places} places. Rotate the secret too.`);
  }

  return (
    <FormDialog title="Erase a secret" submit="Erase for good" look="danger" action={erase} onClose={onClose}>
      <TextAreaField
        label="The text"
        hint="Comments, issues, documents, run output and this log lose it. Earlier backups keep it."
        required
        spellCheck={false}
        autoComplete="off"
        {...draft.text("text")}
      />
    </FormDialog>
  );
}
