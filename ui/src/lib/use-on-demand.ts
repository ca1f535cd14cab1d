import { type QueryKey, useQuery, type UseQueryOptions } from "@tanstack/react-query";
import { useState } from "react";

/** A list that is read only once `load` is called, such as the options of a picker that may never be opened. */
export function useOnDemand<T, Key extends QueryKey>(
  options: UseQueryOptions<T[], Error, T[], Key>,
  neededNow = false,
) {
  const [wanted, setWanted] = useState(false);
  const { data = [] } = useQuery({ ...options, enabled: wanted || neededNow });
  return { rows: data, load: () => setWanted(true) };
}
