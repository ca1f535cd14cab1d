import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useAction } from "@/api/use-action";
import { Button, type ButtonProps } from "./button";
import { FormDialog } from "./dialog";
import { type Guarded, useMay } from "./rights";

interface Props extends ButtonProps, Guarded {
  action: () => Promise<unknown>;
  /** A notice to show on success. */
  done?: string;
  /** Asks first. `verb` is the text of the button that goes ahead. */
  confirm?: { title: string; consequence: string; verb: string };
}

/** A button that makes one change on the server. */
export function ActionButton({ action, done, confirm, needs, ...button }: Props) {
  const [asking, setAsking] = useState(false);
  const change = useAction(action, { done });
  if (!useMay(needs)) return null;
  return (
    <>
      <Button {...button} busy={change.isPending} onClick={() => (confirm ? setAsking(true) : change.mutate())} />
      {confirm && asking && (
        <FormDialog
          title={confirm.title}
          submit={confirm.verb}
          look="danger"
          done={done}
          action={action}
          onClose={() => setAsking(false)}
        >
          <p className="text-soft">{confirm.consequence}</p>
        </FormDialog>
      )}
    </>
  );
}

interface DeleteProps extends Guarded {
  name: string;
  consequence: string;
  verb?: string;
  action: () => Promise<unknown>;
}

/** The bin at the end of a row. It asks first. */
export function DeleteButton({ name, consequence, verb = "Delete", ...button }: DeleteProps) {
  const label = `${verb} ${name}`;
  return <ActionButton icon={Trash2} label={label} {...button} confirm={{ title: `${label}?`, consequence, verb }} />;
}
