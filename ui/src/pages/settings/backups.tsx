import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { DatabaseBackup, Download, Upload } from "lucide-react";
import { useState } from "react";
import { queryClient } from "@/api/cache";
import { api, inCompany, reply } from "@/api/client";
import { companiesQuery, read } from "@/api/queries";
import { useAction } from "@/api/use-action";
import { ActionButton } from "@/components/action-button";
import { Button } from "@/components/button";
import { Dialog, DialogButton, FormDialog } from "@/components/dialog";
import { Hint, TextField } from "@/components/fields";
import { Rows, Section } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Loaded, None } from "@/components/states";
import { Ago } from "@/components/time";
import { download } from "@/lib/download";
import { formatBytes } from "@/lib/format";

import { useCompany } from "@/shell/company";

export function Backups() {
  // Backups belong to no company, so no event tells of a change.
  const query = useQuery({ ...read(["backups"], () => api.GET("/api/backups"), []), staleTime: 0 });
  const backUp = (
    <ActionButton icon={DatabaseBackup} done="Backed up" action={() => api.POST("/api/backups")}>
      Back up now
    </ActionButton>
  );
  return (
    <>
      <Section title="Backups of this server" actions={query.data?.isSupported && backUp}>
        <Loaded query={query}>
          {({ isSupported, backups, failure, folder, kept }) =>
            isSupported ? (
              <>
                {failure && <Notice tone="bad">{failure}</Notice>}
                <Rows>
                  {backups.length === 0 && <None>There is no good backup yet.</None>}
                  {backups.map(({ name, createdAt, databaseBytes }, place) => (
                    <div key={name} className="row">
                      <span className="flex-1 truncate font-medium">{place === 0 ? "The last good one" : name}</span>
                      <span className="text-muted">{formatBytes(databaseBytes)}</span>
                      <Ago time={createdAt} />
                    </div>
                  ))}
                </Rows>
                <Hint>
                  {kept > 0 ? `One is made each day, and ${kept} are kept` : "None is made unasked. They go"} in{" "}
                  <code className="wrap-anywhere">{folder}</code>. They lack the master key, so keep a copy of{" "}
                  <code>private/master.key</code> somewhere else.
                </Hint>
              </>
            ) : (
              <Hint>The data is in PostgreSQL. Back it up with pg_dump, together with the data folder.</Hint>
            )
          }
        </Loaded>
      </Section>
      <Snapshots />
    </>
  );
}

function Snapshots() {
  const { id, issuePrefix } = useCompany();
  const save = useAction(async () => {
    const archive = await reply(
      api.POST("/api/companies/{companyId}/snapshots", { ...inCompany(id), parseAs: "blob" }),
    );
    download(`${issuePrefix}-${new Date().toISOString().slice(0, 10)}.holdco.tar.gz`, archive);
  });
  return (
    <Section title="Snapshots">
      <div className="flex flex-wrap items-center gap-2">
        <Button icon={Download} busy={save.isPending} onClick={() => save.mutate()}>
          Download this company
        </Button>
        <DialogButton icon={Upload} dialog={(close) => <Import onClose={close} />}>
          Import a snapshot
        </DialogButton>
        {save.isPending && <TransferProgress otherwise="Downloading" />}
      </div>
      <Hint>A snapshot moves a company with its history to another server or database. It holds no secret.</Hint>
    </Section>
  );
}

function Import({ onClose }: { onClose: () => void }) {
  const [file, setFile] = useState<File>();
  const navigate = useNavigate();
  const upload = useAction(
    async () => {
      const imported = await reply(api.POST("/api/snapshot-imports", { body: "", bodySerializer: () => file }));
      await queryClient.refetchQueries(companiesQuery());
      return imported;
    },
    { showsError: true },
  );
  if (upload.data) {
    const { company, toDo } = upload.data;
    return (
      <Dialog title={`${company.name} is here`} onClose={onClose} holdsInput>
        <ul className="mb-4 flex list-disc flex-col gap-1 pl-5 wrap-anywhere">
          {toDo.map((step) => (
            <li key={step}>{step}</li>
          ))}
        </ul>
        <Button
          look="primary"
          onClick={() => void navigate({ to: "/$company", params: { company: company.issuePrefix } })}
        >
          Open it
        </Button>
      </Dialog>
    );
  }
  return (
    <FormDialog
      title="Import a snapshot"
      submit="Import"
      action={upload.mutateAsync}
      onSaved={() => {}}
      onClose={onClose}
      extras={upload.isPending && <TransferProgress otherwise="Uploading" />}
    >
      <TextField
        label="Snapshot"
        type="file"
        hint="It becomes a new company, which starts paused."
        required
        onChange={({ target }) => setFile(target.files?.[0])}
      />
    </FormDialog>
  );
}

function TransferProgress({ otherwise }: { otherwise: string }) {
  const transfers = useQuery({
    ...read(["transfers"], () => api.GET("/api/transfers"), []),
    refetchInterval: 1000,
    gcTime: 0,
  });
  const transfer = transfers.data?.at(-1);
  return (
    <label className="flex items-center gap-2 text-muted capitalize">
      {transfer?.stage ?? otherwise} <progress max={100} value={transfer?.percent} className="w-24" />
    </label>
  );
}
