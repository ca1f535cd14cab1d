import {
  Bot,
  CircleDot,
  CircleDollarSign,
  History,
  House,
  Inbox,
  MessageSquare,
  Play,
  Puzzle,
  Repeat,
  Settings,
  Stamp,
  Target,
  Users,
} from "lucide-react";

/** Each entry is a link in the sidebar, a command in the palette and a shortcut. */
export const NAVIGATION = [
  { label: "Home", icon: House, to: "/$company", keys: "g h" },
  { label: "Inbox", icon: Inbox, to: "/$company/inbox", keys: "g n" },
  { label: "Chat", icon: MessageSquare, to: "/$company/chat", keys: "g t" },
  { label: "Approvals", icon: Stamp, to: "/$company/approvals", keys: "g a" },
  { label: "Issues", icon: CircleDot, to: "/$company/issues", keys: "g i" },
  { label: "Routines", icon: Repeat, to: "/$company/routines", keys: "g u" },
  { label: "Goals", icon: Target, to: "/$company/goals", keys: "g g" },
  { label: "Agents", icon: Bot, to: "/$company/agents", keys: "g o" },
  { label: "Squads", icon: Users, to: "/$company/squads", keys: "g q" },
  { label: "Skills", icon: Puzzle, to: "/$company/skills", keys: "g k" },
  { label: "Runs", icon: Play, to: "/$company/runs", keys: "g r" },
  { label: "Costs", icon: CircleDollarSign, to: "/$company/costs", keys: "g c" },
  { label: "Activity", icon: History, to: "/$company/activity", keys: "g l" },
  { label: "Settings", icon: Settings, to: "/$company/settings", keys: "g s" },
] as const;
