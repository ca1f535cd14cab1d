import { useState } from "react";
import { api, inCompany, reply, withIds } from "@/api/client";
import type { Runner } from "@/api/types";
import { FormDialog } from "@/components/dialog";
import { TextField } from "@/components/fields";
import { ShownOnce } from "@/components/token-dialog";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";

const TITLE = "Run this on the machine within a day";

export function RunnerDialog({ runner, onClose }: { runner?: Runner; onClose: () => void }) {
  const company = useCompany().id;
  const draft = useDraft({ name: runner?.name ?? "", pools: runner?.labels.join(", ") ?? "" });
  const [command, setCommand] = useState<string>();
  if (command) return <ShownOnce title={TITLE} token={command} onClose={onClose} />;

  const body = { name: draft.values.name, labels: draft.values.pools.split(",").filter((pool) => pool.trim()) };
  const save = async () =>
    runner
      ? api.PATCH("/api/runners/{runnerId}", { ...withIds({ runnerId: runner.id }), body })
      : setCommand(
          (await reply(api.POST("/api/companies/{companyId}/runners", { ...inCompany(company), body }))).command,
        );
  return (
    <FormDialog
      title={runner ? "Edit runner" : "Add a runner"}
      submit={runner ? "Save runner" : "Get its command"}
      action={save}
      onSaved={runner ? onClose : () => {}}
      onClose={onClose}
    >
      <TextField label="Name" required {...draft.text("name")} />
      <TextField
        label="Pools"
        hint="Labels, with commas between them. It gets the work and the secrets of agents that run on these pools."
        {...draft.text("pools")}
      />
    </FormDialog>
  );
}

export function ReinviteDialog({ runner, onClose }: { runner: Runner; onClose: () => void }) {
  const [command, setCommand] = useState<string>();
  if (command) return <ShownOnce title={TITLE} token={command} onClose={onClose} />;

  const reinvite = async () =>
    setCommand((await reply(api.POST("/api/runners/{runnerId}/join-token", withIds({ runnerId: runner.id })))).command);
  return (
    <FormDialog
      title={`New join command for ${runner.name}?`}
      submit="Replace its token"
      look="danger"
      action={reinvite}
      onSaved={() => {}}
      onClose={onClose}
    >
      <p className="text-soft">Its token stops working and its runs are stopped. It keeps its pools and its agents.</p>
    </FormDialog>
  );
}
