import { Keys } from "@/components/badge";
import { Dialog } from "@/components/dialog";
import { Section } from "@/components/layout";
import { useCommands } from "./commands";

const ON_PAGES = {
  "In lists": {
    Next: "j",
    Previous: "k",
    Open: "Enter",
    "Select an issue": "x",
    "Search issues": "/",
    "List or board": "b",
  },
  "On an issue, or a selection": { Status: "s", Priority: "p", Assignee: "a", Labels: "l" },
  "In a form": { Save: "$mod+Enter", Close: "Esc" },
};

export function ShortcutHelp({ onClose }: { onClose: () => void }) {
  const commands = useCommands().flatMap(({ label, keys }) => (keys ? [[label, keys] as const] : []));
  const groups = { Anywhere: { "Search and commands": "$mod+k", ...Object.fromEntries(commands) }, ...ON_PAGES };
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose} wide>
      <div className="gap-10 sm:columns-2">
        {Object.entries(groups).map(([title, shortcuts]) => (
          <div key={title} className="break-inside-avoid pb-3">
            <Section title={title}>
              {Object.entries(shortcuts).map(([label, keys]) => (
                <p key={label} className="flex text-soft">
                  {label}
                  <Keys keys={keys} />
                </p>
              ))}
            </Section>
          </div>
        ))}
      </div>
    </Dialog>
  );
}
