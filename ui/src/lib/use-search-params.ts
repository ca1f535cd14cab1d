import { useNavigate } from "@tanstack/react-router";

/** Binds a page's query parameters to controls that take `value` and `onChange`. */
export function useSearchParams<Search extends Record<string, string | undefined>>(search: Search) {
  const navigate = useNavigate();
  return (name: keyof Search) => ({
    value: search[name],
    onChange: (value?: string) =>
      void navigate({ to: ".", search: (before: object) => ({ ...before, [name]: value }), replace: true }),
  });
}
