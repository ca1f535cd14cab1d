import type { ReactNode } from "react";
import type { Team } from "@/api/types";
import { Picker } from "@/components/picker";
import { toggled } from "@/lib/lists";
import { useAgentLookup, useAgents, useMembers } from "@/shell/company";
import { agentOptions, personOptions } from "./agent";

export function idsOf(team: Team | null | undefined) {
  return [...(team?.agentIds ?? []), ...(team?.userIds ?? [])];
}

/** The names of a team's agents and people, with commas between them. */
export function useTeamNames(team: Team | null | undefined) {
  const agentWith = useAgentLookup();
  const members = useMembers();
  const nameOf = (id: string) => (agentWith(id) ?? members.find(({ userId }) => userId === id))?.name;
  return idsOf(team)
    .map((id) => nameOf(id) ?? "A former member")
    .join(", ");
}

interface Props {
  label: string;
  team: Team | null | undefined;
  except?: string | null;
  disabled?: boolean;
  agentsOnly?: boolean;
  onChange: (team: Team) => void;
  className?: string;
  children: ReactNode;
}

/** Picks some agents and some people. */
export function TeamPicker({ team, except, agentsOnly, onChange, ...picker }: Props) {
  const people = personOptions(useMembers().filter(() => !agentsOnly));
  const options = [...agentOptions(useAgents()), ...people].filter(({ value }) => value !== except);
  const { agentIds = [], userIds = [] } = team ?? {};
  // Someone who has left is still listed, so that they can be taken off.
  const former = idsOf(team).filter((id) => !options.some(({ value }) => value === id) && id !== except);

  function toggle(id: string) {
    const isPerson = userIds.includes(id) || people.some(({ value }) => value === id);
    onChange(isPerson ? { agentIds, userIds: toggled(userIds, id) } : { agentIds: toggled(agentIds, id), userIds });
  }

  return (
    <Picker
      multiple
      options={[...options, ...former.map((value) => ({ value, label: "A former member" }))]}
      chosen={idsOf(team)}
      onPick={toggle}
      {...picker}
    />
  );
}

/** A `TeamPicker` among the fields of a form. */
export function TeamField({ blank, ...picker }: Omit<Props, "className" | "children"> & { blank: string }) {
  const names = useTeamNames(picker.team);
  return (
    <div className="flex min-w-0 flex-col gap-1">
      <span aria-hidden className="font-medium">
        {picker.label}
      </span>
      <TeamPicker {...picker} className="control truncate text-left">
        <span className="sr-only">{picker.label}: </span>
        {names || <span className="text-muted">{blank}</span>}
      </TeamPicker>
    </div>
  );
}
