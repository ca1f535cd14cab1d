import createClient from "openapi-fetch";
import type { paths } from "../../generated/api";

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server did not answer. */
    readonly status: number,
    readonly code?: string,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, status: number) {
  return error instanceof ApiError && error.status === status;
}

/** The typed client. A call that fails throws an `ApiError`, whose message is fit to show. */
export const api = createClient<paths>({ querySerializer: { array: { style: "form", explode: false } } });

api.use({
  async onResponse({ response }) {
    if (response.ok) return;
    const body = (await response.json().catch(() => ({}))) as { error?: string; code?: string };
    throw new ApiError(body.error ?? `The server answered with status ${response.status}.`, response.status, body.code);
  },
  onError({ request, error }) {
    return request.signal.aborted ? (error as Error) : new ApiError("The server cannot be reached. Try again.", 0);
  },
});

/** The body of a reply. Failures have been thrown by then, so there is one. */
export async function reply<T>(call: Promise<{ data?: T }>): Promise<T> {
  return (await call).data as T;
}

export interface ListPage<T> {
  rows: T[];
  next: string | undefined;
}

/** One page of a list, with the cursor from its `Link` header. */
export async function listPage<T>(call: Promise<{ data?: T[]; response: Response }>): Promise<ListPage<T>> {
  const { data = [], response } = await call;
  const link = /<([^>]+)>;\s*rel="?next/.exec(response.headers.get("Link") ?? "")?.[1];
  return { rows: data, next: (link && new URL(link, location.origin).searchParams.get("cursor")) ?? undefined };
}

/** Every row of a list, for the lists that a page needs whole. */
export async function wholeList<T>(
  call: (cursor: string | undefined) => Promise<{ data?: T[]; response: Response }>,
): Promise<T[]> {
  const rows: T[] = [];
  let cursor: string | undefined;
  do {
    const page = await listPage(call(cursor));
    rows.push(...page.rows);
    cursor = page.next;
  } while (cursor);
  return rows;
}

/** The parameters of a route such as `/api/issues/{issueId}`. */
export function withIds<Path, Query = undefined>(path: Path, query?: Query) {
  return { params: { path, query: query as Query } };
}

/** The parameters of a route under `/api/companies/{companyId}`. */
export function inCompany<Query = undefined>(companyId: string, query?: Query) {
  return withIds({ companyId }, query);
}

/** For a route that can also answer with a past state, which it does only when it is asked for one. */
export function present<T>(call: Promise<{ data?: T }>) {
  return call as Promise<{ data?: Exclude<T, { asOf: string }> }>;
}
