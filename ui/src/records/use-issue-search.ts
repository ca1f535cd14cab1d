import { useQuery } from "@tanstack/react-query";
import { api, inCompany } from "@/api/client";
import { read } from "@/api/queries";
import { useDebounced } from "@/lib/use-debounced";
import { useCompany } from "@/shell/company";

/** The issues that match what is being typed. With no text, those that changed last. */
export function useIssueSearch(typed: string, enabled: boolean) {
  const company = useCompany().id;
  const q = useDebounced(typed).trim();
  const filter = { q: q || undefined, limit: 15, sortField: "updated" as const };
  // Rows that answer an earlier text are not offered, or a quick Enter would pick the wrong one.
  const isCurrent = enabled && q === typed.trim();
  const query = useQuery({
    ...read(
      ["issue-search", company, q],
      () => api.GET("/api/companies/{companyId}/issues", inCompany(company, filter)),
      ["issue"],
    ),
    enabled: isCurrent,
  });
  const issues = (isCurrent && query.data) || [];
  const exact = issues.filter(({ identifier }) => identifier === q.toUpperCase());
  return {
    issues: [...new Set([...exact, ...issues])],
    status: query.error?.message ?? (isCurrent && query.data ? "Nothing matches." : "Searching…"),
  };
}
