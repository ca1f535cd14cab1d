import { Modal } from "@/components/dialog";
import { Sidebar } from "./sidebar";

export function PhoneMenu({ onClose }: { onClose: () => void }) {
  return (
    <Modal title="Menu" onClose={onClose} className="h-full w-64 bg-frame">
      <Sidebar onNavigate={onClose} />
    </Modal>
  );
}
