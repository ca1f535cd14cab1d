import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { api, withIds, inCompany } from "@/api/client";
import { labelsQuery } from "@/api/queries";
import { DeleteButton } from "@/components/action-button";
import { DialogButton, FormDialog } from "@/components/dialog";
import { TextField } from "@/components/fields";
import { Section } from "@/components/layout";
import { LoadedRows } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { LabelDot } from "@/records/issue";
import { useCompany } from "@/shell/company";

export function Labels() {
  const labels = useQuery(labelsQuery(useCompany().id));
  return (
    <Section
      title="Labels"
      actions={
        <DialogButton needs="member" icon={Plus} dialog={(close) => <NewLabel onClose={close} />}>
          New label
        </DialogButton>
      }
    >
      <LoadedRows query={labels} none="No labels yet.">
        {({ id, name, color }) => (
          <div key={id} className="row">
            <LabelDot color={color} />
            <span className="flex-1 truncate font-medium">{name}</span>
            <DeleteButton
              name={name}
              consequence="It is taken off every issue."
              action={() => api.DELETE("/api/labels/{labelId}", withIds({ labelId: id }))}
            />
          </div>
        )}
      </LoadedRows>
    </Section>
  );
}

function NewLabel({ onClose }: { onClose: () => void }) {
  const company = useCompany().id;
  const draft = useDraft({ name: "", color: "#4f55d6" });
  const create = () => api.POST("/api/companies/{companyId}/labels", { ...inCompany(company), body: draft.values });
  return (
    <FormDialog title="New label" submit="Create label" action={create} onClose={onClose}>
      <TextField label="Name" required {...draft.text("name")} />
      <TextField label="Colour" type="color" className="w-16" {...draft.text("color")} />
    </FormDialog>
  );
}
