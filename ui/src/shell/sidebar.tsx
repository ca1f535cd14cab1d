import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { BookOpen, ChevronsUpDown, Plus, Search, SquarePen } from "lucide-react";
import { attentionQuery, companiesQuery } from "@/api/queries";
import { Keys } from "@/components/badge";
import { Picker } from "@/components/picker";
import { Only } from "@/components/rights";
import { SidebarSlots } from "@/plugins/sidebar-slots";
import { AgentLink, AgentStatusDot, Avatar } from "@/records/agent";
import { useAgents, useCompany, useMe } from "./company";
import { NAVIGATION } from "./navigation";
import { showOverlay } from "./overlays";

const ITEM =
  "flex h-9 w-full shrink-0 items-center gap-2.5 rounded-md px-2 font-medium text-soft hover:bg-hover md:h-7.5 " +
  "aria-[current=page]:bg-chosen aria-[current=page]:text-ink [&>svg]:text-muted";
const NEW_COMPANY = "new company";
const MOST_AGENTS_SHOWN = 12;

export function Sidebar({ onNavigate }: { onNavigate?: () => void }) {
  const attention = useQuery(attentionQuery(useCompany().id)).data ?? [];
  const agents = useAgents().slice(0, MOST_AGENTS_SHOWN);
  const counts: Record<string, number> = {
    Home: attention.length,
    Inbox: useMe().unreadCount,
    Approvals: attention.filter(({ approvalId }) => approvalId).length,
  };
  return (
    <nav aria-label="Company" className="flex h-full flex-col gap-px overflow-y-auto p-2.5">
      <CompanySwitch onSwitch={onNavigate} />
      <button type="button" className={ITEM} onClick={() => showOverlay("palette")}>
        <Search /> Search <Keys keys="$mod+k" />
      </button>
      <Only needs="member">
        <button type="button" className={ITEM} onClick={() => showOverlay("newIssue")}>
          <SquarePen /> New issue <Keys keys="c" />
        </button>
      </Only>
      <div className="mt-3 flex flex-1 flex-col gap-px" onClick={onNavigate}>
        {NAVIGATION.map(({ label, icon: Icon, to }) => (
          <Link key={to} from="/$company" to={to} activeOptions={{ exact: to === "/$company" }} className={ITEM}>
            <Icon /> {label}
            {!!counts[label] && (
              <span className="ml-auto min-w-5 rounded-full bg-brand px-1.5 text-center text-xs leading-4.5 text-white">
                {counts[label]}
              </span>
            )}
          </Link>
        ))}
        <SidebarSlots linkClass={ITEM} />
        {agents.length > 0 && <p className="mt-4 mb-1 px-2 text-xs font-medium text-muted">Team</p>}
        {agents.map((agent) => (
          <AgentLink key={agent.id} id={agent.id} className={ITEM}>
            <Avatar name={agent.name} />
            <span className="flex-1 truncate font-normal">{agent.name}</span>
            <AgentStatusDot agent={agent} />
          </AgentLink>
        ))}
        <Link to="/reference" className={`${ITEM} mt-auto`}>
          <BookOpen /> API reference
        </Link>
      </div>
    </nav>
  );
}

function CompanySwitch({ onSwitch }: { onSwitch?: () => void }) {
  const company = useCompany();
  const companies = useQuery(companiesQuery()).data ?? [];
  const { isInstanceOwner } = useMe();
  const navigate = useNavigate();
  const options = companies.map(({ issuePrefix, name, status }) => ({
    value: issuePrefix,
    label: status === "archived" ? `${name} (archived)` : name,
    icon: <Avatar name={name} square />,
  }));

  function open(choice: string) {
    onSwitch?.();
    void navigate(choice === NEW_COMPANY ? { to: "/welcome" } : { to: "/$company", params: { company: choice } });
  }

  return (
    <Picker
      label="Switch company"
      options={isInstanceOwner ? [...options, { value: NEW_COMPANY, label: "New company", icon: <Plus /> }] : options}
      chosen={[company.issuePrefix]}
      onPick={open}
      className={`${ITEM} mb-2`}
    >
      <Avatar name={company.name} square />
      <span className="flex-1 truncate text-left font-semibold text-ink">{company.name}</span>
      <ChevronsUpDown />
    </Picker>
  );
}
