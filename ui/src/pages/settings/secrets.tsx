import { useQuery } from "@tanstack/react-query";
import { LockKeyhole, Plus } from "lucide-react";
import { api, withIds, inCompany } from "@/api/client";
import { secretsQuery } from "@/api/queries";
import type { Secret } from "@/api/types";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { DialogButton, FormDialog } from "@/components/dialog";
import { Hint, TextAreaField, TextField } from "@/components/fields";
import { Section } from "@/components/layout";
import { LoadedRows } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";

export function Secrets() {
  const secrets = useQuery(secretsQuery(useCompany().id));
  return (
    <Section
      title="Secrets"
      actions={
        <DialogButton icon={Plus} dialog={(close) => <SecretDialog onClose={close} />}>
          New secret
        </DialogButton>
      }
    >
      <LoadedRows query={secrets} none="No secrets yet.">
        {(secret) => <SecretRow key={secret.id} secret={secret} />}
      </LoadedRows>
      <Hint>
        A secret is stored encrypted, is never shown again, and is masked in run output. Give one to an agent under
        Environment, in the agent's settings.
      </Hint>
    </Section>
  );
}

function SecretRow({ secret }: { secret: Secret }) {
  const { id, name, key, description, latestVersion } = secret;
  const isDisabled = secret.status === "disabled";
  const toggle = () =>
    api.PATCH("/api/secrets/{secretId}", {
      ...withIds({ secretId: id }),
      body: { status: isDisabled ? "active" : "disabled" },
    });
  return (
    <div className="row flex-wrap">
      <LockKeyhole className="text-muted" />
      <div className="min-w-0 flex-1 basis-48">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-xs text-muted">
          <code>{`\${secret:${key}}`}</code>
          {latestVersion > 0 && `, version ${latestVersion}`}. {description}
        </p>
      </div>
      <div className="ml-auto flex items-center gap-1">
        {latestVersion === 0 && !isDisabled && <Badge tone="warn">No value</Badge>}
        {isDisabled && <Badge tone="warn">Disabled</Badge>}
        <DialogButton look="quiet" dialog={(close) => <SecretDialog secret={secret} onClose={close} />}>
          New value
        </DialogButton>
        <ActionButton look="quiet" action={toggle}>
          {isDisabled ? "Enable" : "Disable"}
        </ActionButton>
        <DeleteButton
          name={name}
          consequence="A run that needs this secret will fail."
          action={() => api.DELETE("/api/secrets/{secretId}", withIds({ secretId: id }))}
        />
      </div>
    </div>
  );
}

export function SecretDialog({ secret, onClose }: { secret?: Secret; onClose: () => void }) {
  const company = useCompany().id;
  const draft = useDraft({ name: "", value: "", description: null as string | null });
  const save = () =>
    secret
      ? api.POST("/api/secrets/{secretId}/rotate", {
          ...withIds({ secretId: secret.id }),
          body: { value: draft.values.value },
        })
      : api.POST("/api/companies/{companyId}/secrets", { ...inCompany(company), body: draft.values });
  return (
    <FormDialog
      title={secret ? `New value for ${secret.name}` : "New secret"}
      submit="Save secret"
      action={save}
      onClose={onClose}
    >
      {!secret && <TextField label="Name" required {...draft.text("name")} />}
      <TextAreaField
        label="Value"
        required
        autoComplete="off"
        spellCheck={false}
        className="font-mono text-xs"
        {...draft.text("value")}
      />
      {!secret && <TextField label="What it is for" {...draft.optional("description")} />}
    </FormDialog>
  );
}
