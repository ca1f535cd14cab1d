import { Plus, X } from "lucide-react";
import type { WorkingHours } from "@/api/types";
import { Button } from "@/components/button";
import { CheckField, TextField } from "@/components/fields";
import { SettingsForm } from "@/components/settings-form";
import { localTimezone, TimezoneField } from "@/components/timezone-field";
import { humanize } from "@/lib/format";
import { useDraft } from "@/lib/use-draft";

type Period = WorkingHours["windows"][number];

const DAYS: Period["days"] = ["mon", "tue", "wed", "thu", "fri", "sat", "sun"];
const OFFICE: Period = { days: DAYS.slice(0, 5), start: "09:00", end: "17:00" };

interface Props {
  hours: WorkingHours | null | undefined;
  /** What holds when there are none. */
  otherwise: string;
  save: (body: { workingHours: WorkingHours | null }) => Promise<unknown>;
}

/** The working hours of a company or an agent. */
export function WorkingHoursSettings({ hours: saved, otherwise, save }: Props) {
  const draft = useDraft({ workingHours: saved ?? null });
  const hours = draft.values.workingHours;
  const set = (workingHours: WorkingHours | null) => draft.set({ workingHours });
  return (
    <SettingsForm title="Working hours" draft={draft} save={() => save(draft.values)}>
      <CheckField
        label="Start runs only at set hours"
        hint={`Other work waits, and goes on by itself. Without this, ${otherwise}.`}
        checked={!!hours}
        onChange={({ target }) => set(target.checked ? { timezone: localTimezone(), windows: [OFFICE] } : null)}
      />
      {hours && <HoursFields hours={hours} onChange={set} />}
    </SettingsForm>
  );
}

function HoursFields({ hours, onChange }: { hours: WorkingHours; onChange: (hours: WorkingHours) => void }) {
  const setPeriods = (windows: Period[]) => onChange({ ...hours, windows });
  return (
    <>
      <TimezoneField value={hours.timezone} onChange={({ target }) => onChange({ ...hours, timezone: target.value })} />
      {hours.windows.map((period, at) => {
        const change = (fields: Partial<Period>) => setPeriods(hours.windows.with(at, { ...period, ...fields }));
        const toggle = (day: Period["days"][number], isOn: boolean) =>
          change({ days: DAYS.filter((other) => (other === day ? isOn : period.days.includes(other))) });
        return (
          <div key={at} role="group" aria-label={`Hours ${at + 1}`} className="flex flex-col gap-2 border-t pt-3">
            <div className="flex flex-wrap gap-x-4 gap-y-1">
              {DAYS.map((day) => (
                <CheckField
                  key={day}
                  label={humanize(day)}
                  checked={period.days.includes(day)}
                  onChange={({ target }) => toggle(day, target.checked)}
                />
              ))}
            </div>
            <div className="flex items-end gap-3.5">
              {(["start", "end"] as const).map((edge) => (
                <TextField
                  key={edge}
                  label={humanize(edge)}
                  type="time"
                  required
                  value={period[edge]}
                  onChange={({ target }) => change({ [edge]: target.value })}
                />
              ))}
              {hours.windows.length > 1 && (
                <Button
                  icon={X}
                  label="Remove these hours"
                  onClick={() => setPeriods(hours.windows.toSpliced(at, 1))}
                />
              )}
            </div>
          </div>
        );
      })}
      <Button icon={Plus} className="self-start" onClick={() => setPeriods([...hours.windows, OFFICE])}>
        Add hours
      </Button>
    </>
  );
}
