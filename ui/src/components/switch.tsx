import { useAction } from "@/api/use-action";
import { type Guarded, useMay } from "./rights";

interface Props extends Guarded {
  label: string;
  isOn: boolean;
  disabled?: boolean;
  action: (isOn: boolean) => Promise<unknown>;
}

/** Turns something on or off on the server, at once. */
export function Switch({ label, isOn, disabled, needs, action }: Props) {
  const change = useAction(action);
  const may = useMay(needs);
  return (
    <button
      type="button"
      role="switch"
      aria-label={label}
      aria-checked={isOn}
      title={label}
      disabled={disabled || !may}
      onClick={() => change.mutate(!isOn)}
      className="group shrink-0 rounded-md px-1 py-1.5 disabled:opacity-50"
    >
      <span className="block w-8 rounded-full bg-muted/50 p-0.5 transition group-aria-checked:bg-brand">
        <span className="block size-3.5 rounded-full bg-white transition group-aria-checked:translate-x-3.5" />
      </span>
    </button>
  );
}
