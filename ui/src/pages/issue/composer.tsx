import { api, withIds } from "@/api/client";
import type { IssueDetail } from "@/api/types";
import { CheckField } from "@/components/fields";
import { Form } from "@/components/form";
import { useDraft } from "@/lib/use-draft";
import { useStored } from "@/lib/use-stored";
import { MarkdownEditor } from "@/markdown/editor";
import { isOpen } from "@/records/issue";

export function Composer({ issue }: { issue: IssueDetail }) {
  const [body, setBody] = useStored(`draft.comment.${issue.id}`);
  const options = useDraft({ reopen: false, interrupt: false });

  async function post() {
    await api.POST("/api/issues/{issueId}/comments", {
      ...withIds({ issueId: issue.id }),
      body: { body, ...options.values },
    });
    setBody("");
    options.reset();
  }

  return (
    <Form
      submit="Comment"
      action={post}
      disabled={!body.trim()}
      className="gap-2!"
      extras={
        <>
          {!isOpen(issue) && <CheckField label="Reopen the issue" {...options.flag("reopen")} />}
          {issue.executionRunId && <CheckField label="Interrupt the run" {...options.flag("interrupt")} />}
        </>
      }
    >
      <MarkdownEditor label="Comment" placeholder="Leave a comment…" value={body} onChange={setBody} />
    </Form>
  );
}
