import { useNavigate } from "@tanstack/react-router";
import { BookOpen, Building2, Keyboard, LogOut, type LucideIcon, SquarePen, SunMoon, UserPlus } from "lucide-react";
import { use } from "react";
import { endSession } from "@/api/cache";
import { useAction } from "@/api/use-action";
import { HeldRight, includesRight, type Right } from "@/components/rights";
import { THEMES, useTheme } from "@/lib/theme";
import { NAVIGATION } from "./navigation";
import { showOverlay } from "./overlays";

export interface Command {
  label: string;
  icon: LucideIcon;
  /** A shortcut, in tinykeys' notation. */
  keys?: string;
  /** Without it, everybody is offered the command. */
  needs?: Right;
  run: () => void;
}

/** What the palette offers on every page. A command with `keys` is also a shortcut, and is listed in the help. */
export function useCommands(): Command[] {
  const navigate = useNavigate({ from: "/$company" });
  const [, setTheme] = useTheme();
  const signOut = useSignOut();
  const held = use(HeldRight);
  const commands: Command[] = [
    { label: "New issue", icon: SquarePen, keys: "c", needs: "member", run: () => showOverlay("newIssue") },
    { label: "Hire an agent", icon: UserPlus, needs: "board", run: () => showOverlay("newAgent") },
    ...NAVIGATION.map(({ label, icon, keys, to }) => ({
      label: `Go to ${label}`,
      icon,
      keys,
      run: () => void navigate({ to }),
    })),
    { label: "New company", icon: Building2, needs: "instance", run: () => void navigate({ to: "/welcome" }) },
    ...THEMES.map((theme) => ({ label: `Use the ${theme} theme`, icon: SunMoon, run: () => setTheme(theme) })),
    { label: "Keyboard shortcuts", icon: Keyboard, keys: "Shift+?", run: () => showOverlay("shortcuts") },
    { label: "API reference", icon: BookOpen, run: () => void navigate({ to: "/reference" }) },
    { label: "Sign out", icon: LogOut, run: signOut },
  ];
  return commands.filter(({ needs = "person" }) => includesRight(held, needs));
}

export function useSignOut() {
  const leave = useAction(endSession);
  return () => leave.mutate();
}
