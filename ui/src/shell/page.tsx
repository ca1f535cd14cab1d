import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { ChevronRight, Menu } from "lucide-react";
import type { ReactNode } from "react";
import { attentionQuery } from "@/api/queries";
import { Button } from "@/components/button";
import { Tabs } from "@/components/layout";
import { useSearchParams } from "@/lib/use-search-params";
import { useTitle } from "@/lib/use-title";
import { type Entity, Slot, slotKey, SlotMenu, Slots, useDetailTabs } from "@/plugins/slots";
import { useCompany } from "./company";
import { NAVIGATION } from "./navigation";
import { showOverlay } from "./overlays";

interface Props {
  title: string;
  /** The page above this one. */
  under?: (typeof NAVIGATION)[number]["label"];
  actions?: ReactNode;
  /** A second bar, for tabs and filters. */
  toolbar?: ReactNode;
  /** `full` leaves the width and the scrolling to the children. */
  width?: "narrow" | "wide" | "full";
  /** The record on the page, to which plugins may add buttons and tabs. */
  entity?: Entity;
  children: ReactNode;
}

/** The frame of every page of a company. */
export function Page({ title, under, actions, toolbar, width = "wide", entity, children }: Props) {
  const company = useCompany();
  const waiting = useQuery(attentionQuery(company.id)).data?.length;
  const parent = NAVIGATION.find(({ label }) => label === under);
  const { tabs, open } = useDetailTabs(entity?.type);
  const tab = useSearchParams({ tab: open && slotKey(open) })("tab");
  const bar =
    toolbar ||
    (tabs.length > 0 && (
      <Tabs
        label="Sections"
        tabs={[{ value: "", label: "Overview" }, ...tabs]}
        value={tab.value ?? ""}
        onChange={tab.onChange}
      />
    ));
  useTitle(`${waiting ? `(${waiting}) ` : ""}${title} · ${company.name}`);
  return (
    <>
      <header className="flex min-h-11 flex-wrap items-center gap-x-1.5 gap-y-1 border-b px-2 py-1.5 md:px-4">
        <Button icon={Menu} label="Menu" onClick={() => showOverlay("menu")} className="md:hidden" />
        {parent && (
          <>
            <Link
              from="/$company"
              to={parent.to}
              activeOptions={{ exact: true }}
              className="rounded font-medium text-muted hover:text-ink"
            >
              {parent.label}
            </Link>
            <ChevronRight className="size-3.5 text-muted" />
          </>
        )}
        <h1 className="min-w-16 flex-1 truncate font-semibold">{title}</h1>
        <div className="flex flex-wrap items-center gap-1.5">
          <Slots types={["globalToolbarButton"]} />
          {entity && <Slots types={["toolbarButton"]} entity={entity} />}
          {actions}
          {entity && <SlotMenu types={["contextMenuItem"]} entity={entity} />}
        </div>
      </header>
      {bar && <div className="flex flex-wrap items-center gap-1.5 border-b px-3 py-2 md:px-4">{bar}</div>}
      {width === "full" && !open ? (
        children
      ) : (
        <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto">
          <div
            className={clsx(
              "mx-auto flex flex-col gap-6 p-3 pb-16 md:p-6",
              width === "narrow" ? "max-w-3xl" : "max-w-6xl",
            )}
          >
            {open ? <Slot slot={open} entity={entity} /> : children}
          </div>
        </div>
      )}
    </>
  );
}
