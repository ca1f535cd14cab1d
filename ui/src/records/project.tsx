import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { useMay } from "@/components/rights";
import { TeamField } from "./team";

interface LinkProps {
  id: string;
  tab?: string;
  className?: string;
  children: ReactNode;
}

export function ProjectLink({ id, tab, ...link }: LinkProps) {
  return <Link from="/$company" to="/$company/projects/$project" params={{ project: id }} search={{ tab }} {...link} />;
}

interface WorkersProps {
  blank: string;
  workers: string[] | null | undefined;
  onChange: (workers: string[]) => void;
}

export function WorkersField({ blank, workers, onChange }: WorkersProps) {
  return (
    <TeamField
      agentsOnly
      disabled={!useMay("member")}
      label="Workers, who pull its ready issues"
      blank={blank}
      team={{ agentIds: workers ?? [] }}
      onChange={({ agentIds = [] }) => onChange(agentIds)}
    />
  );
}
