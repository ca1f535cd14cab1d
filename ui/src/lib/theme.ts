import { readStored, useStored } from "./use-stored";

export const THEMES = ["system", "light", "dark"] as const;

export function useTheme() {
  const [theme, setTheme] = useStored("theme");
  return [theme || "system", setTheme] as const;
}

/** Applies the chosen theme, now and whenever any tab changes it. */
export function followTheme() {
  const apply = () => (document.documentElement.dataset.theme = readStored("theme"));
  apply();
  addEventListener("storage", apply);
}
