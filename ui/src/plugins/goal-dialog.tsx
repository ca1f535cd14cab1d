import { Blocks } from "lucide-react";
import type { Goal } from "@/api/types";
import { Dialog, DialogButton } from "@/components/dialog";
import { type Entity, Slots, SlotSections, useSlots } from "./slots";

const CONTROLS = ["toolbarButton", "contextMenuItem"];

/** The slots of a goal, which has no page of its own. */
export function GoalPlugins({ goal: { id, title } }: { goal: Goal }) {
  const entity: Entity = { type: "goal", id };
  if (useSlots([...CONTROLS, "detailTab"], "goal").length === 0) return null;
  return (
    <DialogButton
      needs="person"
      icon={Blocks}
      label={`Plugins for ${title}`}
      dialog={(close) => (
        <Dialog title={title} wide holdsInput onClose={close}>
          <div className="flex flex-col gap-3">
            <Slots types={CONTROLS} entity={entity} />
            <SlotSections types={["detailTab"]} entity={entity} />
          </div>
        </Dialog>
      )}
    />
  );
}
