import { Fact, Facts } from "@/components/layout";
import { asList, asObject, asText, type JsonObject, omit } from "@/lib/json";
import { RoutineLink } from "@/records/routine";
import { FieldValue, fieldName } from "@/records/values";
import { NextTimes } from "../routines/schedule";

/** A proposed routine, or a change to one. Empty fields are shown too, because they clear what is there. */
export function RoutineFacts({ proposal }: { proposal: JsonObject }) {
  const id = asText(proposal.routineId);
  const schedules = asList(proposal.schedules).map(asObject);
  return (
    <Facts>
      <Fact name="Approving">
        {id ? (
          <RoutineLink id={id} className="link">
            Changes this routine
          </RoutineLink>
        ) : (
          "Creates a routine"
        )}
      </Fact>
      {Object.entries(omit(proposal, schedules.length > 0 ? ["routineId", "schedules"] : ["routineId"])).map(
        ([field, value]) => (
          <Fact key={field} name={fieldName(field)}>
            <FieldValue field={field} value={value} />
          </Fact>
        ),
      )}
      {schedules.map((schedule, at) => {
        const [cronExpression, timezone] = [asText(schedule.cronExpression) ?? "", asText(schedule.timezone) ?? "UTC"];
        return (
          <Fact key={at} name="Schedule">
            <code>{cronExpression}</code> in {timezone}
            <NextTimes cronExpression={cronExpression} timezone={timezone} />
          </Fact>
        );
      })}
    </Facts>
  );
}
