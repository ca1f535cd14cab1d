import { createRootRoute, createRoute, createRouter, lazyRouteComponent as lazy } from "@tanstack/react-router";
import { Loading, NotFound } from "./components/states";
import { Crashed } from "./shell/crashed";
import { CompanyShell, ToLastCompany } from "./shell/shell";

/** Declares the query parameters of a page. All are optional text. */
function params<Name extends string>(...names: Name[]) {
  return (search: Record<string, unknown>) =>
    Object.fromEntries(names.map((name) => [name, search[name] || undefined])) as Partial<Record<Name, string>>;
}

const root = createRootRoute();
const company = createRoute({ getParentRoute: () => root, path: "$company", component: CompanyShell });
const open = { getParentRoute: () => root };
const inside = { getParentRoute: () => company };

// prettier-ignore
const openPages = [
  createRoute({ ...open, path: "/", component: ToLastCompany }),
  createRoute({ ...open, path: "sign-in", component: lazy(() => import("./pages/entry/sign-in")), validateSearch: params("next") }),
  createRoute({ ...open, path: "join", component: lazy(() => import("./pages/entry/join")) }),
  createRoute({ ...open, path: "welcome", component: lazy(() => import("./pages/entry/welcome")) }),
  createRoute({ ...open, path: "import", component: lazy(() => import("./pages/packages/import-page")), validateSearch: params("starter") }),
  createRoute({ ...open, path: "reference", component: lazy(() => import("./pages/reference/page")) }),
] as const;

// prettier-ignore
const companyPages = [
  createRoute({ ...inside, path: "/", component: lazy(() => import("./pages/home/page")) }),
  createRoute({ ...inside, path: "inbox", component: lazy(() => import("./pages/inbox/page")), validateSearch: params("show") }),
  createRoute({ ...inside, path: "approvals", component: lazy(() => import("./pages/approvals/list-page")), validateSearch: params("show") }),
  createRoute({ ...inside, path: "approvals/$approval", component: lazy(() => import("./pages/approvals/page")) }),
  createRoute({
    ...inside, path: "issues", component: lazy(() => import("./pages/issues/page")),
    validateSearch: params("view", "q", "status", "priority", "assignee", "project", "milestone", "goal", "label", "sort"),
  }),
  createRoute({ ...inside, path: "issues/$issue", component: lazy(() => import("./pages/issue/page")), validateSearch: params("tab") }),
  createRoute({ ...inside, path: "routines", component: lazy(() => import("./pages/routines/list-page")) }),
  createRoute({ ...inside, path: "routines/$routine", component: lazy(() => import("./pages/routines/page")) }),
  createRoute({ ...inside, path: "projects", component: lazy(() => import("./pages/projects/list-page")) }),
  createRoute({ ...inside, path: "projects/$project", component: lazy(() => import("./pages/projects/page")), validateSearch: params("tab") }),
  createRoute({ ...inside, path: "goals", component: lazy(() => import("./pages/goals/page")) }),
  createRoute({ ...inside, path: "agents", component: lazy(() => import("./pages/agents/org-page")) }),
  createRoute({ ...inside, path: "agents/$agent", component: lazy(() => import("./pages/agents/page")), validateSearch: params("tab") }),
  createRoute({ ...inside, path: "squads", component: lazy(() => import("./pages/squads/page")) }),
  createRoute({ ...inside, path: "runners", component: lazy(() => import("./pages/runners/page")) }),
  createRoute({ ...inside, path: "chat", component: lazy(() => import("./pages/chat/page")), validateSearch: params("chat") }),
  createRoute({ ...inside, path: "skills", component: lazy(() => import("./pages/skills/list-page")) }),
  createRoute({ ...inside, path: "skills/$skill", component: lazy(() => import("./pages/skills/page")), validateSearch: params("file") }),
  createRoute({ ...inside, path: "runs", component: lazy(() => import("./pages/runs/list-page")), validateSearch: params("agent", "status") }),
  createRoute({ ...inside, path: "runs/$run", component: lazy(() => import("./pages/runs/page")), validateSearch: params("tab") }),
  createRoute({ ...inside, path: "costs", component: lazy(() => import("./pages/costs/page")), validateSearch: params("period", "by") }),
  createRoute({
    ...inside, path: "activity", component: lazy(() => import("./pages/activity/page")),
    validateSearch: params("actor", "agent", "kind", "issue"),
  }),
  createRoute({ ...inside, path: "plugins", component: lazy(() => import("./pages/plugins/list-page")) }),
  createRoute({ ...inside, path: "plugins/$plugin/manage", component: lazy(() => import("./pages/plugins/page")), validateSearch: params("tab") }),
  // A plugin's page stays as it is while it moves between its own addresses.
  createRoute({ ...inside, path: "$", component: lazy(() => import("./pages/plugins/slot-page")), remountDeps: () => 0 }),
  createRoute({ ...inside, path: "settings", component: lazy(() => import("./pages/settings/page")), validateSearch: params("tab") }),
] as const;

const companyTree = company.addChildren(companyPages);
const routeTree = root.addChildren([...openPages, companyTree]);

export const router = createRouter({
  routeTree,
  defaultPreload: "intent",
  defaultPendingComponent: Loading,
  defaultPendingMinMs: 0,
  defaultNotFoundComponent: NotFound,
  defaultErrorComponent: Crashed,
  // A half-written comment or form must not follow the reader to the next record.
  defaultRemountDeps: ({ params }) => params,
  // The default reads values as JSON, which would turn a search for `12` into a number.
  parseSearch: (text) => Object.fromEntries(new URLSearchParams(text)),
  stringifySearch(search: Record<string, string | undefined>) {
    const text = new URLSearchParams(Object.entries(search).filter((pair): pair is [string, string] => !!pair[1]));
    return text.size > 0 ? `?${text.toString().replaceAll("%2C", ",")}` : "";
  },
});

declare module "@tanstack/react-router" {
  interface Register {
    router: typeof router;
  }
}
