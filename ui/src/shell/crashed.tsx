import { Failed } from "@/components/states";

/** In place of a page that threw. A reload also cures the usual cause: a server upgraded under an open tab. */
export function Crashed({ error }: { error: unknown }) {
  return <Failed error={error instanceof Error ? error : new Error(String(error))} retry={() => location.reload()} />;
}
