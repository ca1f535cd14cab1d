import { useQuery } from "@tanstack/react-query";
import { api, inCompany, reply } from "@/api/client";
import { useDebounced } from "@/lib/use-debounced";
import { useCompany } from "@/shell/company";

const ROWS = 15;

/** The issues that match what is being typed. With no text, those that changed last. */
export function useIssueSearch(typed: string, enabled: boolean) {
  const company = useCompany().id;
  const q = useDebounced(typed).trim();
  // Rows that answer an earlier text are not offered, or a quick Enter would pick the wrong one.
  const isCurrent = enabled && q === typed.trim();
  const query = useQuery({
    queryKey: ["issue-search", company, q],
    queryFn: () => (q ? matching(company, q) : latest(company)),
    meta: { staleOn: ["issue"] },
    enabled: isCurrent,
  });
  return {
    issues: (isCurrent && query.data) || [],
    status: query.error?.message ?? (isCurrent && query.data ? "Nothing matches." : "Searching…"),
  };
}

async function matching(company: string, q: string) {
  const { results } = await reply(api.GET("/api/companies/{companyId}/search", inCompany(company, { q, limit: ROWS })));
  return results.map(({ issue }) => issue);
}

function latest(company: string): ReturnType<typeof matching> {
  const filter = { limit: ROWS, sortField: "updated" as const };
  return reply(api.GET("/api/companies/{companyId}/issues", inCompany(company, filter)));
}
