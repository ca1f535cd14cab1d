import * as Radix from "@radix-ui/react-dialog";
import clsx from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button, type ButtonProps } from "./button";
import { Form, type FormProps } from "./form";
import { type Guarded, useMay } from "./rights";

interface ModalProps {
  title: string;
  onClose: () => void;
  /** A stray click beside it does not close it, so that nothing typed is lost. */
  holdsInput?: boolean;
  className?: string;
  children: ReactNode;
}

/** A layer over the page that keeps the focus. It is open while it is rendered. */
export function Modal({ title, onClose, holdsInput, className, children }: ModalProps) {
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-30 overflow-y-auto bg-[#0008]">
          <Radix.Content
            aria-describedby={undefined}
            onInteractOutside={(event) => holdsInput && event.preventDefault()}
            onEscapeKeyDown={(event) => isCompleting(event.target) && event.preventDefault()}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
            className={clsx("shadow-float outline-none", className)}
          >
            <Radix.Title hidden>{title}</Radix.Title>
            {children}
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** There, Escape closes only the list of suggestions. */
function isCompleting(target: EventTarget | null) {
  return target instanceof HTMLTextAreaElement && target.hasAttribute("aria-activedescendant");
}

export const CENTRED = "card relative mx-auto my-3 w-[calc(100%-1.5rem)] rounded-xl sm:my-[10vh]";

export function Dialog({ wide, children, ...modal }: Omit<ModalProps, "className"> & { wide?: boolean }) {
  return (
    <Modal {...modal} className={clsx(CENTRED, "p-5", wide ? "max-w-2xl" : "max-w-md")}>
      <h2 className="mb-4 pr-8 text-base font-semibold wrap-anywhere">{modal.title}</h2>
      {children}
      {/* It comes last, so that the first field gets the focus. */}
      <Button icon={X} label="Close" onClick={modal.onClose} className="absolute top-4 right-4" />
    </Modal>
  );
}

export function FormDialog({
  title,
  wide,
  onClose,
  ...form
}: FormProps & { title: string; wide?: boolean; onClose: () => void }) {
  return (
    <Dialog title={title} wide={wide} onClose={onClose} holdsInput>
      <Form {...form} onSaved={form.onSaved ?? onClose} onCancel={onClose} />
    </Dialog>
  );
}

interface DialogButtonProps extends ButtonProps, Guarded {
  dialog: (close: () => void) => ReactNode;
}

/** A button that opens a dialog. The dialog starts afresh each time. */
export function DialogButton({ dialog, needs, ...button }: DialogButtonProps) {
  const [open, setOpen] = useState(false);
  if (!useMay(needs)) return null;
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {open && dialog(() => setOpen(false))}
    </>
  );
}
