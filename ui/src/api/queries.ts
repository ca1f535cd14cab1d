import { infiniteQueryOptions, keepPreviousData, type QueryKey, queryOptions } from "@tanstack/react-query";
import { api, inCompany, type ListPage, listPage, reply, wholeList } from "./client";
import type { EntityType, QueryOf } from "./types";

type ListCall<T> = (cursor: string | undefined) => Promise<{ data?: T[]; response: Response }>;

/** `staleOn` lists the kinds of record whose changes reload the query. Without it, every change does. */
export function read<T>(queryKey: QueryKey, call: () => Promise<{ data?: T }>, staleOn?: EntityType[]) {
  return queryOptions({ queryKey, queryFn: () => reply(call()), meta: { staleOn } });
}

export function readAll<T>(queryKey: QueryKey, call: ListCall<T>, staleOn?: EntityType[]) {
  return queryOptions({ queryKey, queryFn: () => wholeList(call), meta: { staleOn } });
}

/** A list that is read as far as the reader scrolls. */
export function readPages<T>(queryKey: QueryKey, call: ListCall<T>, staleOn?: EntityType[]) {
  return infiniteQueryOptions({
    queryKey,
    queryFn: ({ pageParam }) => listPage(call(pageParam)),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page: ListPage<T>) => page.next,
    select: rowsOf<T>,
    // Comparing thousands of rows with the old ones takes longer than rendering the few in view.
    structuralSharing: false,
    placeholderData: keepPreviousData,
    meta: { staleOn },
  });
}

function rowsOf<T>({ pages }: { pages: ListPage<T>[] }) {
  return pages.flatMap((page) => page.rows);
}

// The queries that several pages share. A page keeps its own beside it.

export const authQuery = () => read(["auth"], () => api.GET("/api/auth/state"), []);

export const companiesQuery = () =>
  readAll(["companies"], (cursor) => api.GET("/api/companies", { params: { query: { cursor } } }), [
    "company",
    "budget_policy",
  ]);

export const attentionQuery = (company: string) =>
  read(["attention", company], () => api.GET("/api/companies/{companyId}/attention", inCompany(company)));

export const directoryQuery = (company: string) =>
  read(["directory", company], () => api.GET("/api/companies/{companyId}/directory", inCompany(company)));

export const goalsQuery = (company: string) =>
  readAll(["goals", company], (cursor) => api.GET("/api/companies/{companyId}/goals", inCompany(company, { cursor })), [
    "goal",
    "issue",
    "cost_event",
  ]);

export const projectsQuery = (company: string) =>
  readAll(
    ["projects", company],
    (cursor) => api.GET("/api/companies/{companyId}/projects", inCompany(company, { cursor })),
    ["project", "issue", "cost_event"],
  );

export const labelsQuery = (company: string) =>
  readAll(
    ["labels", company],
    (cursor) => api.GET("/api/companies/{companyId}/labels", inCompany(company, { cursor })),
    ["label"],
  );

export const secretsQuery = (company: string) =>
  readAll(
    ["secrets", company],
    (cursor) => api.GET("/api/companies/{companyId}/secrets", inCompany(company, { cursor })),
    ["secret"],
  );

export const budgetsQuery = (company: string) =>
  read(["budgets", company], () => api.GET("/api/companies/{companyId}/budgets/overview", inCompany(company)));

export const adaptersQuery = () => read(["adapters"], () => api.GET("/api/adapters"), []);

export const milestonesQuery = (company: string) =>
  readAll(
    ["milestones", company],
    (cursor) => api.GET("/api/companies/{companyId}/milestones", inCompany(company, { cursor })),
    ["milestone", "issue"],
  );

export type IssueFilter = QueryOf<"/api/companies/{companyId}/issues">;

export const issuesQuery = (company: string, filter: IssueFilter) =>
  readPages(
    ["issues", company, filter],
    (cursor) => api.GET("/api/companies/{companyId}/issues", inCompany(company, { ...filter, cursor })),
    ["issue", "label", "heartbeat_run"],
  );

export const activityQuery = (company: string, filter: QueryOf<"/api/companies/{companyId}/activity">) =>
  readPages(["activity", company, filter], (cursor) =>
    api.GET("/api/companies/{companyId}/activity", inCompany(company, { ...filter, cursor })),
  );
