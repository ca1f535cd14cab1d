import { Pencil, Plus, Users } from "lucide-react";
import { api, inCompany, withIds } from "@/api/client";
import type { Squad } from "@/api/types";
import { DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { DialogButton, FormDialog } from "@/components/dialog";
import { namedChoices, SelectField, TextAreaField, TextField } from "@/components/fields";
import { Fact, Facts } from "@/components/layout";
import { Empty } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { AgentLink } from "@/records/agent";
import { TeamField, useTeamNames } from "@/records/team";
import { useAgents, useCompany, useSquads } from "@/shell/company";
import { Page } from "@/shell/page";

export default function SquadsPage() {
  const squads = useSquads();
  const add = (
    <DialogButton look="primary" icon={Plus} dialog={(close) => <SquadDialog onClose={close} />}>
      New squad
    </DialogButton>
  );
  return (
    <Page title="Squads" width="narrow" actions={add}>
      {squads.length === 0 && (
        <Empty icon={Users} title="No squads yet">
          Assign or mention a squad, and only its leader is woken. The leader hands the work to the members who suit it.
        </Empty>
      )}
      {squads.map((squad) => (
        <SquadCard key={squad.id} squad={squad} />
      ))}
    </Page>
  );
}

function SquadCard({ squad }: { squad: Squad }) {
  const { id, name, description, leaderAgentId, instructions } = squad;
  const members = useTeamNames(squad.members);
  return (
    <article aria-label={name} className="card flex flex-col gap-2 px-4 py-3">
      <header className="flex items-center gap-1">
        <h2 className="min-w-0 flex-1 font-semibold wrap-anywhere">{name}</h2>
        <DialogButton
          icon={Pencil}
          label={`Edit ${name}`}
          dialog={(close) => <SquadDialog squad={squad} onClose={close} />}
        />
        <DeleteButton
          name={name}
          consequence="Its issues stay with its leader."
          action={() => api.DELETE("/api/squads/{squadId}", withIds({ squadId: id }))}
        />
      </header>
      {description && <p className="wrap-anywhere text-soft">{description}</p>}
      <Facts>
        <Fact name="Leader">
          {leaderAgentId ? <AgentLink id={leaderAgentId} /> : <Badge tone="warn">None, so it takes no work</Badge>}
        </Fact>
        <Fact name="Members">{members || "None"}</Fact>
        {instructions && (
          <Fact name="Instructions">
            <span className="line-clamp-4 whitespace-pre-line">{instructions}</span>
          </Fact>
        )}
      </Facts>
    </article>
  );
}

function SquadDialog({ squad, onClose }: { squad?: Squad; onClose: () => void }) {
  const company = useCompany().id;
  const draft = useDraft<Pick<Squad, "name" | "description" | "leaderAgentId" | "members" | "instructions">>(
    squad ?? { name: "", description: null, leaderAgentId: null, members: {}, instructions: null },
  );
  const save = () =>
    squad
      ? api.PATCH("/api/squads/{squadId}", { ...withIds({ squadId: squad.id }), body: draft.edits })
      : api.POST("/api/companies/{companyId}/squads", { ...inCompany(company), body: draft.values });
  return (
    <FormDialog title={squad ? "Edit squad" : "New squad"} submit="Save squad" action={save} onClose={onClose}>
      <TextField label="Name" required {...draft.text("name")} />
      <TextField label="What it is for" {...draft.optional("description")} />
      <SelectField
        label="Leader"
        required
        blank="Choose an agent"
        choices={namedChoices(useAgents())}
        {...draft.optional("leaderAgentId")}
      />
      <TeamField
        label="Members"
        blank="Nobody yet"
        team={draft.values.members}
        except={draft.values.leaderAgentId}
        onChange={(members) => draft.set({ members })}
      />
      <TextAreaField
        label="Instructions"
        hint="The leader reads these whenever it is woken for the squad."
        {...draft.optional("instructions")}
      />
    </FormDialog>
  );
}
