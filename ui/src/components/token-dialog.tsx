import { Copy } from "lucide-react";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { useDraft } from "@/lib/use-draft";
import { Button } from "./button";
import { Dialog, FormDialog } from "./dialog";
import { TextField } from "./fields";

interface Props {
  /** "key" or "token". */
  noun: string;
  create: (name: string) => Promise<{ token: string }>;
  onClose: () => void;
  /** More fields. */
  children?: ReactNode;
}

/** Makes a credential, and shows its secret the one time that the server gives it. */
export function TokenDialog({ noun, create, onClose, children }: Props) {
  const draft = useDraft({ name: "" });
  const [token, setToken] = useState<string>();
  if (!token) {
    const action = async () => setToken((await create(draft.values.name)).token);
    return (
      <FormDialog title={`New ${noun}`} submit={`Create ${noun}`} action={action} onSaved={() => {}} onClose={onClose}>
        <TextField label="Name" hint="Say where it will be used." required {...draft.text("name")} />
        {children}
      </FormDialog>
    );
  }
  return <ShownOnce title={`Your new ${noun}`} token={token} onClose={onClose} />;
}

export function ShownOnce({ title, token, onClose }: { title: string; token: string; onClose: () => void }) {
  return (
    <Dialog title={title} onClose={onClose} holdsInput>
      <p className="mb-3 text-soft">Copy it now. It will not be shown again.</p>
      <p className="code-block select-all">{token}</p>
      <div className="mt-4 flex justify-end gap-2">
        {/* Browsers offer the clipboard only over HTTPS and on localhost. */}
        {isSecureContext && (
          <Button
            icon={Copy}
            onClick={() =>
              toast.promise(navigator.clipboard.writeText(token), {
                success: "Copied",
                error: "Select it, and copy it by hand",
              })
            }
          >
            Copy
          </Button>
        )}
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
