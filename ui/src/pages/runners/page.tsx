import { useQuery } from "@tanstack/react-query";
import { KeyRound, Pencil, Plus, Server } from "lucide-react";
import { api, withIds } from "@/api/client";
import { adaptersQuery } from "@/api/queries";
import type { Runner } from "@/api/types";
import { DeleteButton } from "@/components/action-button";
import { Badge, type Tone } from "@/components/badge";
import { DialogButton } from "@/components/dialog";
import { Fact, Facts } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Empty, Loaded } from "@/components/states";
import { Ago } from "@/components/time";
import { AgentLink } from "@/records/agent";
import { runnersQuery } from "@/records/runner";
import { useAgents, useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { ReinviteDialog, RunnerDialog } from "./dialogs";

/** Signs of life are no events, so the page asks. */
const RELOAD_MS = 5000;

const STATUSES: Record<Runner["status"], [string, Tone]> = {
  unjoined: ["Not joined", "neutral"],
  online: ["Online", "good"],
  stale: ["Stale", "warn"],
  offline: ["Offline", "bad"],
};

export default function RunnersPage() {
  const query = useQuery({ ...runnersQuery(useCompany().id), staleTime: 0, refetchInterval: RELOAD_MS });
  const add = (
    <DialogButton look="primary" icon={Plus} dialog={(close) => <RunnerDialog onClose={close} />}>
      Add a runner
    </DialogButton>
  );
  return (
    <Page title="Runners" width="narrow" actions={add}>
      <Loaded query={query}>
        {(runners) =>
          runners.length === 0 ? (
            <Empty icon={Server} title="No runners yet">
              A runner lets agents work on another machine, such as a laptop that has the code and the logins.
            </Empty>
          ) : (
            runners.map((runner) => <RunnerCard key={runner.id} runner={runner} />)
          )
        }
      </Loaded>
    </Page>
  );
}

function RunnerCard({ runner }: { runner: Runner }) {
  const { id, name, labels, offer, lastSeenAt } = runner;
  const [status, tone] = STATUSES[runner.status];
  const agents = useAgents().filter(
    ({ runnerId, runnerPool }) => runnerId === id || (runnerPool && labels.includes(runnerPool)),
  );
  return (
    <article aria-label={name} className="card flex flex-col gap-2 px-4 py-3">
      <header className="flex items-center gap-1">
        <h2 className="mr-1 min-w-0 font-semibold wrap-anywhere">{name}</h2>
        <Badge tone={tone}>{status}</Badge>
        <span className="flex-1" />
        <DialogButton
          icon={Pencil}
          label={`Edit ${name}`}
          dialog={(close) => <RunnerDialog runner={runner} onClose={close} />}
        />
        <DialogButton
          icon={KeyRound}
          label={`New join command for ${name}`}
          dialog={(close) => <ReinviteDialog runner={runner} onClose={close} />}
        />
        <DeleteButton
          name={name}
          verb="Remove"
          consequence="Its runs are stopped. Agents that are bound to it wait until you choose another machine."
          action={() => api.DELETE("/api/runners/{runnerId}", withIds({ runnerId: id }))}
        />
      </header>
      {offer?.obstacle && <Notice tone="bad">{offer.obstacle}</Notice>}
      <Facts>
        <Fact name="Pools">{labels.join(", ") || "None"}</Fact>
        <Fact name="Agents">
          <span className="flex flex-wrap gap-x-3">
            {agents.length === 0 ? "None" : agents.map((agent) => <AgentLink key={agent.id} id={agent.id} />)}
          </span>
        </Fact>
        {lastSeenAt && (
          <Fact name="Last seen">
            <Ago time={lastSeenAt} />
          </Fact>
        )}
        {offer && <OfferFacts offer={offer} liveRuns={runner.liveRuns} />}
      </Facts>
    </article>
  );
}

function OfferFacts({ offer, liveRuns }: { offer: NonNullable<Runner["offer"]>; liveRuns: number }) {
  const adapters = useQuery(adaptersQuery()).data;
  return (
    <>
      <Fact name="Runs">
        {liveRuns} of {offer.maxRuns}
      </Fact>
      <Fact name="System">
        {offer.system}, Holdco {offer.version}
      </Fact>
      <Fact name="Runtimes">
        {offer.runtimes.length === 0 && "It has found no agent CLI."}
        {offer.runtimes.map(({ adapterType, version, usable, detail }) => (
          <p key={adapterType} className="wrap-anywhere">
            {adapters?.find(({ type }) => type === adapterType)?.label ?? adapterType} {version}{" "}
            {!usable && (
              <>
                <Badge tone="warn">Unusable</Badge> <span className="text-muted">{detail}</span>
              </>
            )}
          </p>
        ))}
      </Fact>
      <Fact name="Commands">{offer.allowsCommands ? "Any that the board sets" : "Only its agent CLIs"}</Fact>
      <Fact name="Sandbox">{offer.isSandboxed ? "On" : <Badge tone="warn">Off</Badge>}</Fact>
      {offer.folders.length > 0 && <Fact name="Folders">{offer.folders.join(", ")}</Fact>}
    </>
  );
}
