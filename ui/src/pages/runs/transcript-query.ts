import { queryOptions } from "@tanstack/react-query";
import { api, reply, withIds } from "@/api/client";
import type { TranscriptEvent } from "./entries";

const EVENTS_PER_CALL = 1000;
/** The server also ends a page at 4 MiB, and that is more characters than these in any script. */
const LARGE_PAGE_CHARACTERS = 1_000_000;

/** Each reload reads only what is new. `live.ts` starts one when the run prints something. */
export const transcriptQuery = (id: string) =>
  queryOptions({
    queryKey: ["transcript", id],
    meta: { staleOn: ["heartbeat_run"] },
    structuralSharing: false,
    async queryFn({ client, queryKey }) {
      let events = client.getQueryData<TranscriptEvent[]>(queryKey) ?? [];
      for (;;) {
        const query = { afterSeq: events.at(-1)?.seq, limit: EVENTS_PER_CALL };
        const page = await reply(api.GET("/api/heartbeat-runs/{runId}/events", withIds({ runId: id }, query)));
        if (page.length > 0) events = events.concat(page.map(({ seq, payload }) => ({ seq, message: payload })));
        if (page.length < EVENTS_PER_CALL && JSON.stringify(page).length < LARGE_PAGE_CHARACTERS) return events;
      }
    },
  });
