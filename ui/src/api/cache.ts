import { type InfiniteData, type Query, QueryCache, QueryClient } from "@tanstack/react-query";
import { api, ApiError, hasStatus } from "./client";
import type { EntityType } from "./types";

declare module "@tanstack/react-query" {
  interface Register {
    queryMeta: {
      /** The kinds of record whose changes make the query stale. Without it, every change does. */
      staleOn?: EntityType[];
    };
  }
}

/** Changes that arrive within this time share one reload. A list waits that long for each page it must read. */
const GATHER_MS = 200;

let isSigningOut = false;

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error) {
      if (hasStatus(error, 401) && !isSigningOut && !["/sign-in", "/join"].includes(location.pathname)) {
        location.assign(`/sign-in?next=${encodeURIComponent(location.pathname + location.search)}`);
      }
    },
  }),
  defaultOptions: {
    queries: {
      // Events say when data is stale, so time does not.
      staleTime: Infinity,
      // The browser's "offline" says nothing about a server on this machine.
      networkMode: "always",
      retry: (failures, error) => failures < 2 && mayPass(error),
    },
    mutations: { networkMode: "always" },
  },
});

/** A reload that is refused meanwhile must not make the next person's sign-in return to this page. */
export async function endSession() {
  isSigningOut = true;
  try {
    await api.POST("/api/auth/sign-out");
  } catch (error) {
    isSigningOut = false;
    throw error;
  }
  // A full load, so that nothing of the session stays in memory.
  location.assign("/sign-in");
}

const dueForReload = new Set<Query>();

/** Reloads the queries that match. However fast changes come, each has one request under way and one waiting. */
export function refresh(matches: (query: Query) => boolean = () => true) {
  for (const query of queryClient.getQueryCache().findAll({ predicate: matches })) {
    if (dueForReload.has(query)) continue;
    dueForReload.add(query);
    const pages = (query.state.data as Partial<InfiniteData<unknown>> | undefined)?.pages?.length ?? 1;
    setTimeout(() => void reloadWhenIdle(query), GATHER_MS * pages);
  }
}

export function refreshAfterChangeOf(entityType: EntityType) {
  refresh((query) => query.meta?.staleOn?.includes(entityType) ?? true);
}

async function reloadWhenIdle(query: Query) {
  // A request that is under way may have been answered before the change.
  await query.promise?.catch(() => undefined);
  dueForReload.delete(query);
  await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true });
}

function mayPass(error: Error) {
  return error instanceof ApiError && (error.status === 0 || error.status >= 500);
}
