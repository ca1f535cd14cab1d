import { useQuery } from "@tanstack/react-query";
import { History } from "lucide-react";
import { useState } from "react";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Activity, EntityType } from "@/api/types";
import { Dialog, DialogButton } from "@/components/dialog";
import { TextField } from "@/components/fields";
import { Facts } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Loading } from "@/components/states";
import { asObject, asText, omit } from "@/lib/json";
import { JsonFacts } from "@/records/values";

type Reader = (row: Activity, asOf: string) => Promise<{ data?: unknown }>;

const READERS: Partial<Record<EntityType, Reader>> = {
  issue: ({ entityId }, asOf) => api.GET("/api/issues/{issueId}", withIds({ issueId: entityId }, { asOf })),
  agent: ({ entityId }, asOf) => api.GET("/api/agents/{agentId}", withIds({ agentId: entityId }, { asOf })),
  budget_policy: ({ companyId, entityId }, asOf) =>
    api.GET(
      "/api/companies/{companyId}/budgets/policies/{policyId}",
      withIds({ companyId, policyId: entityId }, { asOf }),
    ),
};

/** Shows the row's record as the log says it was, at first just after this row. */
export function PastStateButton({ row }: { row: Activity }) {
  const reader = READERS[row.entityType];
  if (!reader) return null;
  return (
    <DialogButton
      needs="person"
      icon={History}
      className="mt-3"
      dialog={(close) => <PastState row={row} reader={reader} onClose={close} />}
    >
      Show it as it was then
    </DialogButton>
  );
}

function PastState({ row, reader, onClose }: { row: Activity; reader: Reader; onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const asOf = typed ? new Date(typed).toISOString() : row.createdAt;
  const { data, error } = useQuery(read(["past", row.entityId, asOf], () => reader(row, asOf), []));
  return (
    <Dialog wide title={asText(row.details?.subject) ?? "The past"} onClose={onClose}>
      <div className="flex flex-col gap-4">
        <TextField
          label="As of"
          type="datetime-local"
          step={1}
          max="9999-01-01T00:00"
          value={typed || inLocalTime(row.createdAt)}
          onChange={({ target }) => setTyped(target.value)}
        />
        {error && <Notice tone="bad">{error.message}</Notice>}
        {!error && !data && <Loading />}
        <Facts>
          <JsonFacts object={omit(asObject(data), ["asOf", "seq", "id", "companyId"])} />
        </Facts>
      </div>
    </Dialog>
  );
}

function inLocalTime(time: string) {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
}
