import { Pencil, Plus } from "lucide-react";
import { useState } from "react";
import { api, reply, withIds } from "@/api/client";
import type { Routine, RoutineTrigger, SecretMaterial } from "@/api/types";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { Button } from "@/components/button";
import { Dialog, DialogButton, FormDialog } from "@/components/dialog";
import { labelledChoices, SelectField, TextField } from "@/components/fields";
import { Fact, Facts, Rows, Section } from "@/components/layout";
import { None } from "@/components/states";
import { localTimezone } from "@/components/timezone-field";
import { useDraft } from "@/lib/use-draft";
import { describeTrigger, formatSlot } from "@/records/routine";
import { ScheduleFields } from "./schedule";

const SIGNING_MODES: Record<NonNullable<RoutineTrigger["signingMode"]>, string> = {
  bearer: "A bearer token",
  standard_webhooks: "A Standard Webhooks signature",
  hmac_sha256: "An HMAC signature with a timestamp",
  github_hmac: "GitHub's signature",
  none: "A secret in the URL",
};

const ROTATION = { title: "Rotate the secret?", consequence: "The old one stops working at once.", verb: "Rotate" };

type OnSecret = (secret: SecretMaterial | null | undefined) => void;

export function Triggers({ routine }: { routine: Routine }) {
  const [secret, setSecret] = useState<SecretMaterial | null>();
  const actions = (["schedule", "webhook"] as const).map((kind) => (
    <DialogButton
      key={kind}
      icon={Plus}
      dialog={(close) => <TriggerDialog routineId={routine.id} kind={kind} onSecret={setSecret} onClose={close} />}
    >
      Add {kind}
    </DialogButton>
  ));
  return (
    <Section title="Triggers" actions={actions}>
      <Rows>
        {routine.triggers.length === 0 && <None>It runs only when you say so.</None>}
        {routine.triggers.map((trigger) => (
          <Row key={trigger.id} trigger={trigger} onSecret={setSecret} />
        ))}
      </Rows>
      {secret && <SecretDialog secret={secret} onClose={() => setSecret(null)} />}
    </Section>
  );
}

function Row({ trigger, onSecret }: { trigger: RoutineTrigger; onSecret: OnSecret }) {
  const { id, routineId, kind, label, enabled, nextRunAt, signingMode } = trigger;
  const ids = withIds({ triggerId: id });
  const name = describeTrigger(trigger);
  const rotate = async () =>
    onSecret((await reply(api.POST("/api/routine-triggers/{triggerId}/rotate-secret", ids))).secretMaterial);
  const details = [label, nextRunAt && `Next on ${formatSlot(nextRunAt)}`, signingMode && SIGNING_MODES[signingMode]];
  return (
    <div role="group" aria-label={name} className="row flex-wrap">
      <div className="min-w-0 flex-1 basis-48">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-xs text-muted">{details.filter(Boolean).join(" · ")}</p>
      </div>
      {!enabled && <Badge tone="warn">Disabled</Badge>}
      {kind === "webhook" && (
        <ActionButton look="quiet" action={rotate} confirm={ROTATION}>
          Rotate secret
        </ActionButton>
      )}
      <ActionButton
        look="quiet"
        action={() => api.PATCH("/api/routine-triggers/{triggerId}", { ...ids, body: { enabled: !enabled } })}
      >
        {enabled ? "Disable" : "Enable"}
      </ActionButton>
      <DialogButton
        icon={Pencil}
        label="Edit the trigger"
        dialog={(close) => <TriggerDialog {...{ routineId, kind, trigger, onSecret }} onClose={close} />}
      />
      <DeleteButton
        name="the trigger"
        consequence="What it fired stays in the history."
        action={() => api.DELETE("/api/routine-triggers/{triggerId}", ids)}
      />
    </div>
  );
}

interface DialogProps extends Pick<RoutineTrigger, "routineId" | "kind"> {
  trigger?: RoutineTrigger;
  onSecret: OnSecret;
  onClose: () => void;
}

function TriggerDialog({ routineId, kind, trigger, onSecret, onClose }: DialogProps) {
  const common = useDraft({ label: trigger?.label ?? null });
  const webhook = useDraft({ signingMode: trigger?.signingMode ?? "bearer" });
  const schedule = useDraft({
    cronExpression: trigger?.cronExpression ?? "",
    timezone: trigger?.timezone ?? localTimezone(),
  });

  async function save() {
    const body = { kind, ...common.values, ...{ schedule: schedule.values, webhook: webhook.values, api: {} }[kind] };
    if (trigger) {
      await api.PATCH("/api/routine-triggers/{triggerId}", { ...withIds({ triggerId: trigger.id }), body });
    } else {
      const added = await reply(api.POST("/api/routines/{routineId}/triggers", { ...withIds({ routineId }), body }));
      onSecret(added.secretMaterial);
    }
  }

  return (
    <FormDialog title={trigger ? "Edit trigger" : `New ${kind}`} submit="Save trigger" action={save} onClose={onClose}>
      {kind === "schedule" && <ScheduleFields draft={schedule} required />}
      {kind === "webhook" && (
        <SelectField
          label="The sender proves itself with"
          choices={labelledChoices(SIGNING_MODES)}
          {...webhook.text("signingMode")}
        />
      )}
      <TextField label="Label" {...common.optional("label")} />
    </FormDialog>
  );
}

function SecretDialog({ secret, onClose }: { secret: SecretMaterial; onClose: () => void }) {
  return (
    <Dialog title="Your webhook" wide holdsInput onClose={onClose}>
      <p className="mb-3 text-soft">Copy these now. The secret will not be shown again.</p>
      <Facts>
        <Fact name="URL">
          <p className="code-block select-all">{secret.webhookUrl}</p>
        </Fact>
        <Fact name="Secret">
          <p className="code-block select-all">{secret.webhookSecret}</p>
        </Fact>
      </Facts>
      <div className="mt-4 flex justify-end">
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
