import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { api, inCompany } from "@/api/client";
import { readAll } from "@/api/queries";
import type { Routine } from "@/api/types";
import { DialogButton } from "@/components/dialog";
import { Hint } from "@/components/fields";
import { LoadedRows } from "@/components/states";
import { AgentName } from "@/records/agent";
import { describeTrigger, FiringBadge, formatSlot, RoutineLink, RoutineStatusBadge } from "@/records/routine";
import { useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { RoutineDialog } from "./editing";

const routinesQuery = (company: string) =>
  readAll(
    ["routines", company],
    (cursor) => api.GET("/api/companies/{companyId}/routines", inCompany(company, { cursor })),
    ["routine"],
  );

export default function RoutinesPage() {
  const routines = useQuery(routinesQuery(useCompany().id));
  const actions = (
    <DialogButton look="primary" icon={Plus} dialog={(close) => <RoutineDialog onClose={close} />}>
      New routine
    </DialogButton>
  );
  return (
    <Page title="Routines" width="narrow" actions={actions}>
      <LoadedRows query={routines} none="No routines yet.">
        {(routine) => <Row key={routine.id} routine={routine} />}
      </LoadedRows>
      <Hint>A routine gives an agent work on a schedule, when a webhook is called, or when you say so.</Hint>
    </Page>
  );
}

function Row({ routine }: { routine: Routine }) {
  const { id, title, triggers, assigneeAgentId, lastRun, status } = routine;
  const [next] = triggers.flatMap(({ nextRunAt }) => nextRunAt ?? []).toSorted();
  return (
    <RoutineLink id={id} className="row">
      <div className="min-w-0 flex-1">
        <p className="truncate font-medium">{title}</p>
        <p className="truncate text-xs text-muted">
          {triggers.map(describeTrigger).join(" · ") || "No trigger"}
          {next && ` · next on ${formatSlot(next)}`}
        </p>
      </div>
      <span className="flex max-w-32 max-sm:hidden">{assigneeAgentId && <AgentName id={assigneeAgentId} />}</span>
      {status === "active" && lastRun && <FiringBadge firing={lastRun} />}
      <RoutineStatusBadge routine={routine} />
    </RoutineLink>
  );
}
