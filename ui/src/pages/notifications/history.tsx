import { useQuery } from "@tanstack/react-query";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Delivery, Destination } from "@/api/types";
import { Badge, type Tone } from "@/components/badge";
import { Dialog } from "@/components/dialog";
import { LoadedRows } from "@/components/states";
import { Ago } from "@/components/time";
import { humanize, plural } from "@/lib/format";
import { POLLED } from "./destinations";

const TONES: Record<Delivery["status"], Tone> = {
  delivered: "good",
  retrying: "warn",
  skipped: "neutral",
  failed: "bad",
};

export function HistoryDialog({ destination, onClose }: { destination: Destination; onClose: () => void }) {
  const call = () =>
    api.GET("/api/destinations/{destinationId}/deliveries", withIds({ destinationId: destination.id }));
  const deliveries = useQuery({ ...read(["deliveries", destination.id], call, ["destination"]), ...POLLED });
  return (
    <Dialog title={`Sent to ${destination.name}`} wide onClose={onClose}>
      <LoadedRows query={deliveries} none="Nothing has been sent yet.">
        {({ id, title, status, attempts, error, lastAttemptAt }) => (
          <article key={id} aria-label={title} className="row">
            <div className="min-w-0 flex-1">
              <p className="truncate">{title}</p>
              {(error || attempts > 1) && (
                <p className="text-xs wrap-anywhere text-muted">
                  {plural(attempts, "attempt")}. {error}
                </p>
              )}
            </div>
            <Badge tone={TONES[status]}>{humanize(status)}</Badge>
            <Ago time={lastAttemptAt} />
          </article>
        )}
      </LoadedRows>
    </Dialog>
  );
}
