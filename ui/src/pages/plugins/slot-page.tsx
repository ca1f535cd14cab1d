import { Navigate, useParams } from "@tanstack/react-router";
import { NotFound } from "@/components/states";
import { pagePath, Slot, useSlots } from "@/plugins/slots";
import { Page } from "@/shell/page";

/** Every address that the dashboard itself does not have may be a plugin's page. */
export default function SlotPage() {
  const path = `${useParams({ from: "/$company/$" })._splat}/`;
  const [first, plugin] = path.split("/");
  const pages = useSlots(["page"]);
  const sidebars = useSlots(["routeSidebar"]);
  const page = pages.find((slot) => path.startsWith(`${pagePath(slot)}/`));
  if (!page) {
    const named =
      first === "plugins" && pages.find(({ pluginId, pluginKey }) => [pluginId, pluginKey].includes(plugin!));
    return named ? (
      <Navigate from="/$company" to="/$company/$" params={{ _splat: pagePath(named) }} replace />
    ) : (
      <NotFound />
    );
  }
  const sidebar = sidebars.find(
    ({ pluginId, routePath }) => pluginId === page.pluginId && routePath === page.routePath,
  );
  return (
    <Page title={page.displayName} width="full">
      <div className="flex min-h-0 flex-1 max-md:flex-col">
        {sidebar && (
          <div className="flex flex-col max-md:h-40 max-md:border-b md:w-60 md:border-r">
            <Slot slot={sidebar} />
          </div>
        )}
        <div className="flex min-h-0 min-w-0 flex-1 flex-col">
          <Slot slot={page} />
        </div>
      </div>
    </Page>
  );
}
