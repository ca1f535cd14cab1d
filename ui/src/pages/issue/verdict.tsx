import { useState } from "react";
import { api, withIds } from "@/api/client";
import type { Verdict } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { DialogButton, FormDialog } from "@/components/dialog";
import { TextAreaField } from "@/components/fields";

const decide = (issueId: string, body: Verdict) =>
  api.POST("/api/issues/{issueId}/review", { ...withIds({ issueId }), body });

/** The two verdicts on an issue that is in review. */
export function VerdictButtons({ issue }: { issue: string }) {
  return (
    <>
      <DialogButton needs="member" dialog={(close) => <SendBack issue={issue} onClose={close} />}>
        Send back
      </DialogButton>
      <ActionButton needs="member" look="primary" action={() => decide(issue, { decision: "approve" })}>
        Approve
      </ActionButton>
    </>
  );
}

function SendBack({ issue, onClose }: { issue: string; onClose: () => void }) {
  const [comment, setComment] = useState("");
  return (
    <FormDialog
      title={`Send ${issue} back`}
      submit="Send back"
      action={() => decide(issue, { decision: "request_changes", comment })}
      onClose={onClose}
    >
      <TextAreaField
        label="What must change"
        hint="It goes back to whoever last worked on it."
        required
        value={comment}
        onChange={(event) => setComment(event.target.value)}
      />
    </FormDialog>
  );
}
