import { useMutation } from "@tanstack/react-query";
import { toast } from "sonner";
import { refresh } from "./cache";

interface Options {
  /** A notice to show on success. */
  done?: string;
  /** The caller shows `error` itself, in place of a notice. */
  showsError?: boolean;
}

/** A change on the server. Afterwards the page reloads its data, also when the event stream is down. */
export function useAction<Input = void, Output = unknown>(
  change: (input: Input) => Promise<Output>,
  { done, showsError }: Options = {},
) {
  return useMutation({
    mutationFn: change,
    onSuccess: () => done && toast.success(done),
    onError: (error) => showsError || toast.error(error.message),
    onSettled: () => refresh(),
  });
}
