import { Link } from "@tanstack/react-router";
import { Blocks } from "lucide-react";
import { pagePath, slotKey, Slots, useSlots } from "./slots";

/** What plugins put in the sidebar, and a link to each page of a plugin that brings no link of its own. */
export function SidebarSlots({ linkClass }: { linkClass: string }) {
  const withOwnLinks = useSlots(["sidebar"]).map(({ pluginId }) => pluginId);
  const pages = useSlots(["page"]).filter(({ pluginId }) => !withOwnLinks.includes(pluginId));
  return (
    <>
      {pages.map((slot) => (
        <Link
          key={slotKey(slot)}
          from="/$company"
          to="/$company/$"
          params={{ _splat: pagePath(slot) }}
          className={linkClass}
        >
          <Blocks /> <span className="truncate">{slot.displayName}</span>
        </Link>
      ))}
      <Slots types={["sidebar"]} />
      <Slots types={["sidebarPanel"]} />
    </>
  );
}
