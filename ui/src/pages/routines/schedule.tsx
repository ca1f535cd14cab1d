import { useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { read } from "@/api/queries";
import { FieldRow, Hint, TextField } from "@/components/fields";
import { ServerText } from "@/components/server-text";
import { TimezoneField } from "@/components/timezone-field";
import { useDebounced } from "@/lib/use-debounced";
import type { Draft } from "@/lib/use-draft";
import { formatSlot } from "@/records/routine";

export interface Schedule {
  cronExpression: string;
  timezone: string;
}

const SHOWN_SLOTS = 5;

export function ScheduleFields({ draft, required }: { draft: Draft<Schedule>; required?: boolean }) {
  const cronExpression = useDebounced(draft.values.cronExpression.trim());
  const timezone = useDebounced(draft.values.timezone);
  return (
    <>
      <FieldRow>
        <TextField
          label="Schedule"
          hint="Minute, hour, day, month and weekday."
          placeholder="0 9 * * mon-fri"
          className="font-mono"
          required={required}
          {...draft.text("cronExpression")}
        />
        <TimezoneField {...draft.text("timezone")} />
      </FieldRow>
      {cronExpression && timezone && <NextTimes cronExpression={cronExpression} timezone={timezone} />}
    </>
  );
}

export function NextTimes(query: Schedule) {
  const preview = read(["schedule", query], () => api.GET("/api/schedule-preview", { params: { query } }), []);
  // Time makes it stale, so it is not kept.
  const { data, error } = useQuery({ ...preview, gcTime: 0 });
  if (error) {
    return (
      <Hint>
        <ServerText>{error.message}</ServerText>
      </Hint>
    );
  }
  return (
    <ul aria-label="Next times" className="text-xs text-muted tabular-nums">
      {data?.nextRunAt.slice(0, SHOWN_SLOTS).map((slot) => (
        <li key={slot}>{formatSlot(slot, data.timezone)}</li>
      ))}
    </ul>
  );
}
