import { useQuery } from "@tanstack/react-query";
import { Navigate, Outlet, useParams } from "@tanstack/react-router";
import { useEffect, useMemo } from "react";
import { useLiveEvents } from "@/api/live";
import { companiesQuery, directoryQuery } from "@/api/queries";
import type { Company } from "@/api/types";
import { HeldRight } from "@/components/rights";
import { Loaded, Loading, NotFound } from "@/components/states";
import { useShortcuts } from "@/lib/use-shortcuts";
import { readStored, writeStored } from "@/lib/use-stored";
import { ConnectionBanner, StoppedBanner } from "./banners";
import { useCommands } from "./commands";
import { CompanyScope, rightIn } from "./company";
import { OpenOverlay } from "./open-overlay";
import { showOverlay } from "./overlays";
import { moveRowFocus } from "./row-focus";
import { Sidebar } from "./sidebar";

const LAST_COMPANY = "lastCompany";

export function ToLastCompany() {
  return (
    <Loaded query={useQuery(companiesQuery())}>
      {(companies) => {
        const company = companies.find(({ id }) => id === readStored(LAST_COMPANY)) ?? companies[0];
        if (!company) return <Navigate to="/welcome" replace />;
        return <Navigate to="/$company" params={{ company: company.issuePrefix }} replace />;
      }}
    </Loaded>
  );
}

export function CompanyShell() {
  const prefix = useParams({ from: "/$company" }).company.toUpperCase();
  return (
    <Loaded query={useQuery(companiesQuery())}>
      {(companies) => {
        const company = companies.find(({ issuePrefix }) => issuePrefix.toUpperCase() === prefix);
        return company ? <LiveCompany key={company.id} company={company} /> : <NotFound />;
      }}
    </Loaded>
  );
}

function LiveCompany({ company }: { company: Company }) {
  const connection = useLiveEvents(company.id);
  useEffect(() => writeStored(LAST_COMPANY, company.id), [company.id]);
  // Data is read only once the stream is open, so that no change can fall between the two.
  if (connection === "connecting") return <Loading />;
  return <Frame company={company} isLive={connection === "live"} />;
}

function Frame({ company, isLive }: { company: Company; isLive: boolean }) {
  const query = useQuery(directoryQuery(company.id));
  const directory = query.data;
  const scope = useMemo(
    () => ({ company, directory, everyAgent: new Map(directory?.agents.map((agent) => [agent.id, agent])) }),
    [company, directory],
  );
  return (
    <CompanyScope value={scope}>
      <HeldRight value={rightIn(directory)}>
        <div className="flex h-dvh">
          <div className="hidden w-56 shrink-0 md:block">
            <Sidebar />
          </div>
          <main className="relative flex min-w-0 flex-1 flex-col overflow-hidden bg-page md:my-2 md:mr-2 md:rounded-lg md:border">
            {!isLive && <ConnectionBanner />}
            <StoppedBanner />
            <Loaded query={query}>{() => <Outlet />}</Loaded>
          </main>
        </div>
        <OpenOverlay />
        <Shortcuts />
      </HeldRight>
    </CompanyScope>
  );
}

function Shortcuts() {
  const commands = useCommands().flatMap(({ keys, run }) => (keys ? [[keys, run] as const] : []));
  useShortcuts({
    ...Object.fromEntries(commands),
    "$mod+k": () => showOverlay("palette"),
    j: () => moveRowFocus(1),
    k: () => moveRowFocus(-1),
  });
  return null;
}
