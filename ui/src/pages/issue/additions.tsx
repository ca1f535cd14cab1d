import { FileText, GitBranch, OctagonMinus } from "lucide-react";
import type { IssueDetail } from "@/api/types";
import { buttonClass } from "@/components/button";
import { DialogButton } from "@/components/dialog";
import { NewIssue } from "../issues/new-issue";
import { IssuePicker } from "../issues/pickers";
import { useChangeIssues } from "../issues/use-change-issues";
import { AttachButton } from "./attachments";
import { DocumentDialog } from "./documents";

/** The buttons that add to an issue. Its sections appear once they have something to show. */
export function Additions({ issue }: { issue: IssueDetail }) {
  const changeIssues = useChangeIssues();
  const blockers = issue.blockedByIssueIds;
  return (
    <div className="-ml-2.5 flex flex-wrap">
      <DialogButton
        needs="member"
        look="quiet"
        icon={GitBranch}
        dialog={(close) => <NewIssue parent={issue} onClose={close} />}
      >
        Add sub-issue
      </DialogButton>
      <IssuePicker
        label="Blocked by"
        except={[issue.id, ...blockers]}
        onPick={({ id }) => changeIssues.mutate([[issue, { blockedByIssueIds: [...blockers, id] }]])}
        className={buttonClass("quiet")}
      >
        <OctagonMinus /> Add blocker
      </IssuePicker>
      <DialogButton
        needs="member"
        look="quiet"
        icon={FileText}
        dialog={(close) => <DocumentDialog issueId={issue.id} onClose={close} />}
      >
        Add document
      </DialogButton>
      <AttachButton issue={issue} />
    </div>
  );
}
