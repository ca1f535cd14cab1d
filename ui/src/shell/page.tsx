import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { ChevronRight, Menu } from "lucide-react";
import type { ReactNode } from "react";
import { attentionQuery } from "@/api/queries";
import { Button } from "@/components/button";
import { useTitle } from "@/lib/use-title";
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
  children: ReactNode;
}

/** The frame of every page of a company. */
export function Page({ title, under, actions, toolbar, width = "wide", children }: Props) {
  const company = useCompany();
  const waiting = useQuery(attentionQuery(company.id)).data?.length;
  const parent = NAVIGATION.find(({ label }) => label === under);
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
        <div className="flex flex-wrap items-center gap-1.5">{actions}</div>
      </header>
      {toolbar && <div className="flex flex-wrap items-center gap-1.5 border-b px-3 py-2 md:px-4">{toolbar}</div>}
      {width === "full" ? (
        children
      ) : (
        <div tabIndex={0} className="relative min-h-0 flex-1 overflow-y-auto">
          <div
            className={clsx(
              "mx-auto flex flex-col gap-6 p-3 pb-16 md:p-6",
              width === "narrow" ? "max-w-3xl" : "max-w-6xl",
            )}
          >
            {children}
          </div>
        </div>
      )}
    </>
  );
}
