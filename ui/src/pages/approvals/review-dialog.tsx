import { useQuery } from "@tanstack/react-query";
import { Dialog } from "@/components/dialog";
import { Loaded } from "@/components/states";
import { approvalQuery, Requester } from "./card";
import { Decision } from "./decision";
import { ApprovalDetails } from "./details";

/** Decides an approval without leaving the page. */
export default function ReviewDialog({ id, title, onClose }: { id: string; title: string; onClose: () => void }) {
  return (
    <Dialog wide holdsInput title={title} onClose={onClose}>
      <Loaded query={useQuery(approvalQuery(id))}>
        {(approval) => (
          <div className="-mt-3 flex flex-col gap-4">
            <Requester approval={approval} />
            <ApprovalDetails approval={approval} />
            <Decision approval={approval} onDecided={onClose} />
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}
