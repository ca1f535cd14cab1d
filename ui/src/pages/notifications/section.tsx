import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { api, inCompany, reply, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Destination } from "@/api/types";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { DialogButton } from "@/components/dialog";
import { Hint } from "@/components/fields";
import { Section } from "@/components/layout";
import { LoadedRows } from "@/components/states";
import { Ago } from "@/components/time";
import { ShownOnce } from "@/components/token-dialog";
import { humanize, plural } from "@/lib/format";
import { useCompany } from "@/shell/company";
import { KINDS, POLLED } from "./destinations";
import { DestinationDialog } from "./form";
import { HistoryDialog } from "./history";

export function Notifications() {
  const company = useCompany().id;
  const call = () => api.GET("/api/companies/{companyId}/destinations", inCompany(company));
  const destinations = useQuery({ ...read(["destinations", company], call, ["destination"]), ...POLLED });
  const [secret, setSecret] = useState<string>();
  return (
    <Section
      title="Notifications"
      actions={
        <DialogButton icon={Plus} dialog={(close) => <DestinationDialog onSecret={setSecret} onClose={close} />}>
          New destination
        </DialogButton>
      }
    >
      <LoadedRows query={destinations} none="No destinations yet.">
        {(destination) => <Row key={destination.id} destination={destination} onSecret={setSecret} />}
      </LoadedRows>
      <Hint>
        Hear in Slack, Discord, ntfy, by email or at a webhook when something needs you. A message is retried until it
        arrives. URLs and passwords are stored encrypted, and are never shown again.
      </Hint>
      {secret && <ShownOnce title="Your new signing secret" token={secret} onClose={() => setSecret(undefined)} />}
    </Section>
  );
}

function Row({ destination, onSecret }: { destination: Destination; onSecret: (secret: string) => void }) {
  const { id, name, kind, status, attention, events, lastDeliveredAt } = destination;
  const ids = withIds({ destinationId: id });
  const isStopped = status === "paused" || status === "gone";
  const topics = [attention && "what needs you", events.length > 0 && plural(events.length, "event")];

  async function test() {
    const { error } = await reply(api.POST("/api/destinations/{destinationId}/test", ids));
    if (error) throw new Error(error);
  }

  async function rotate() {
    const { signingSecret } = await reply(api.POST("/api/destinations/{destinationId}/rotate-secret", ids));
    if (signingSecret) onSecret(signingSecret);
  }

  return (
    <article aria-label={name} className="flex flex-col gap-1.5 p-3">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <p className="truncate font-medium">{name}</p>
          <p className="text-xs text-muted">
            {KINDS[kind].label}, for {topics.filter(Boolean).join(" and ")}.{" "}
            {lastDeliveredAt && (
              <>
                Last reached <Ago time={lastDeliveredAt} />.
              </>
            )}
          </p>
        </div>
        {status !== "active" && <Badge tone={status === "paused" ? "warn" : "bad"}>{humanize(status)}</Badge>}
        <DeleteButton
          name={name}
          consequence="Its history goes too, and the messages that wait are not sent."
          action={() => api.DELETE("/api/destinations/{destinationId}", ids)}
        />
      </div>
      <Backlog destination={destination} />
      <div className="flex flex-wrap gap-1">
        <ActionButton action={test} done="The test was delivered">
          Send a test
        </ActionButton>
        <DialogButton look="quiet" dialog={(close) => <HistoryDialog destination={destination} onClose={close} />}>
          History
        </DialogButton>
        <DialogButton look="quiet" dialog={(close) => <DestinationDialog destination={destination} onClose={close} />}>
          Edit
        </DialogButton>
        <ActionButton
          look="quiet"
          action={() => api.POST(`/api/destinations/{destinationId}/${isStopped ? "resume" : "pause"}`, ids)}
        >
          {isStopped ? "Resume" : "Pause"}
        </ActionButton>
        {kind === "webhook" && (
          <ActionButton
            look="quiet"
            action={rotate}
            confirm={{
              title: `Replace the secret of ${name}?`,
              consequence: "The old secret also signs for 24 hours. Give the receiver the new one before then.",
              verb: "Replace",
            }}
          >
            New secret
          </ActionButton>
        )}
      </div>
    </article>
  );
}

/** Why messages wait, and what can be done about it. */
function Backlog({
  destination: { id, name, status, failures, lastError, nextAttemptAt },
}: {
  destination: Destination;
}) {
  if (!lastError && status !== "paused") return null;
  const ids = withIds({ destinationId: id });
  const skip = (all: boolean) => () => api.POST("/api/destinations/{destinationId}/skip", { ...ids, body: { all } });
  return (
    <div className="flex flex-col gap-1.5 rounded-lg bg-hover p-2.5">
      <p className="wrap-anywhere text-soft">
        {lastError ? `${plural(failures, "attempt")} failed. ${lastError}` : "Its messages wait until it is resumed."}
        {nextAttemptAt && ` The next is at ${new Date(nextAttemptAt).toLocaleTimeString()}.`}
      </p>
      <div className="flex flex-wrap gap-1">
        {nextAttemptAt && (
          <>
            <ActionButton action={() => api.POST("/api/destinations/{destinationId}/resume", ids)}>
              Retry now
            </ActionButton>
            <ActionButton action={skip(false)}>Skip this message</ActionButton>
          </>
        )}
        <ActionButton
          action={skip(true)}
          confirm={{
            title: `Skip all that waits for ${name}?`,
            consequence: "It will get only what happens from now on.",
            verb: "Skip all",
          }}
        >
          Skip all that wait
        </ActionButton>
      </div>
    </div>
  );
}
