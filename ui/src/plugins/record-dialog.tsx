import { Blocks } from "lucide-react";
import { Dialog, DialogButton } from "@/components/dialog";
import { type Entity, Slots, SlotSections, useSlots } from "./slots";

const CONTROLS = ["toolbarButton", "contextMenuItem", "projectSidebarItem"];

/** The slots of a goal or a project, which has no page of its own. */
export function RecordPlugins({ name, entity }: { name: string; entity: Entity }) {
  const types = CONTROLS.filter((type) => type !== "projectSidebarItem" || entity.type === "project");
  if (useSlots([...types, "detailTab"], entity.type).length === 0) return null;
  return (
    <DialogButton
      needs="person"
      icon={Blocks}
      label={`Plugins for ${name}`}
      dialog={(close) => (
        <Dialog title={name} wide holdsInput onClose={close}>
          <div className="flex flex-col gap-3">
            <Slots types={types} entity={entity} />
            <SlotSections types={["detailTab"]} entity={entity} />
          </div>
        </Dialog>
      )}
    />
  );
}
