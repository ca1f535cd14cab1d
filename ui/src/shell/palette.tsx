import { useNavigate } from "@tanstack/react-router";
import { Command } from "cmdk";
import { type ReactNode, useState } from "react";
import { Keys } from "@/components/badge";
import { CENTRED, Modal } from "@/components/dialog";
import { matchesWords } from "@/lib/lists";
import { Avatar } from "@/records/agent";
import { IssueStatusIcon } from "@/records/issue";
import { useIssueSearch } from "@/records/use-issue-search";
import { useCommands } from "./commands";
import { useAgents } from "./company";

interface Entry {
  id: string;
  label: string;
  icon: ReactNode;
  keys?: string;
  run: () => unknown;
}

export function Palette({ onClose }: { onClose: () => void }) {
  const [typed, setTyped] = useState("");
  const [highlighted, setHighlighted] = useState("");
  const navigate = useNavigate({ from: "/$company" });
  const search = useIssueSearch(typed, typed.trim() !== "");
  const matches = ({ label }: Entry) => matchesWords(typed, label);

  const groups: Record<string, Entry[]> = {
    Commands: useCommands()
      .map(({ icon: Icon, ...command }) => ({ ...command, id: command.label, icon: <Icon className="text-muted" /> }))
      .filter(matches),
    Agents: useAgents()
      .map(({ id, name }) => ({
        id,
        label: name,
        icon: <Avatar name={name} />,
        run: () => navigate({ to: "/$company/agents/$agent", params: { agent: id } }),
      }))
      .filter(matches),
    Issues: search.issues.map(({ id, identifier, title, status }) => ({
      id,
      label: `${identifier} ${title}`,
      icon: <IssueStatusIcon status={status} />,
      run: () => navigate({ to: "/$company/issues/$issue", params: { issue: identifier } }),
    })),
  };
  const entries = Object.values(groups).flat();
  // Issues arrive after the last key, and Enter should open the first of them.
  const active = entries.find(({ id }) => id === highlighted) ?? entries[0];

  return (
    <Modal title="Search and commands" onClose={onClose} className={`${CENTRED} max-w-xl`}>
      <Command
        label="Search and commands"
        shouldFilter={false}
        value={active?.id ?? ""}
        onValueChange={setHighlighted}
        loop
        vimBindings={false}
      >
        <Command.Input
          value={typed}
          onValueChange={setTyped}
          placeholder="Search, or type a command…"
          className="h-12 w-full border-b px-4 text-base outline-none"
        />
        <Command.List className="max-h-96 overflow-y-auto p-1.5">
          <Command.Empty className="p-3 text-muted">{search.status}</Command.Empty>
          {Object.entries(groups).map(
            ([heading, group]) =>
              group.length > 0 && (
                <Command.Group
                  key={heading}
                  heading={<p className="px-2 py-1.5 text-xs font-medium text-muted">{heading}</p>}
                >
                  {group.map(({ id, label, icon, keys, run }) => (
                    <Command.Item
                      key={id}
                      value={id}
                      className="option h-9 gap-2.5"
                      onSelect={() => {
                        onClose();
                        run();
                      }}
                    >
                      {icon}
                      <span className="truncate">{label}</span>
                      {keys && <Keys keys={keys} />}
                    </Command.Item>
                  ))}
                </Command.Group>
              ),
          )}
        </Command.List>
      </Command>
    </Modal>
  );
}
