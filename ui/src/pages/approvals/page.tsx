import { useQuery } from "@tanstack/react-query";
import { useParams } from "@tanstack/react-router";
import { api, withIds } from "@/api/client";
import { read, readAll } from "@/api/queries";
import { Form } from "@/components/form";
import { Rows, Section } from "@/components/layout";
import { Only } from "@/components/rights";
import { Loaded } from "@/components/states";
import { useStored } from "@/lib/use-stored";
import { MarkdownEditor } from "@/markdown/editor";
import { APPROVAL_KINDS } from "@/records/approval";
import { CommentCard } from "@/records/comment";
import { IssueRow } from "@/records/issue";
import { Page } from "@/shell/page";
import { ApprovalCard, approvalQuery } from "./card";

export default function ApprovalPage() {
  const id = useParams({ from: "/$company/approvals/$approval" }).approval;
  const query = useQuery(approvalQuery(id));
  const issues =
    useQuery(
      read(["approval-issues", id], () => api.GET("/api/approvals/{approvalId}/issues", withIds({ approvalId: id })), [
        "issue",
      ]),
    ).data ?? [];
  return (
    <Page under="Approvals" title={query.data ? APPROVAL_KINDS[query.data.type].label : "Approval"} width="narrow">
      <Loaded query={query}>
        {(approval) => (
          <>
            <ApprovalCard approval={approval} />
            {issues.length > 0 && (
              <Section title="Issues that it concerns">
                <Rows>
                  {issues.map((issue) => (
                    <IssueRow key={issue.id} issue={issue} />
                  ))}
                </Rows>
              </Section>
            )}
            <Discussion id={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Discussion({ id }: { id: string }) {
  const [body, setBody] = useStored(`draft.comment.${id}`);
  const comments = useQuery(
    readAll(
      ["approval-comments", id],
      (cursor) => api.GET("/api/approvals/{approvalId}/comments", withIds({ approvalId: id }, { cursor })),
      ["approval"],
    ),
  );
  const post = () =>
    api
      .POST("/api/approvals/{approvalId}/comments", { ...withIds({ approvalId: id }), body: { body } })
      .then(() => setBody(""));
  return (
    <Section title="Discussion">
      <Loaded query={comments}>
        {(rows) => rows.map((comment) => <CommentCard key={comment.id} comment={comment} />)}
      </Loaded>
      <Only needs="member">
        <Form submit="Comment" action={post} disabled={!body.trim()} className="gap-2!">
          <MarkdownEditor label="Comment" placeholder="Ask a question…" value={body} onChange={setBody} />
        </Form>
      </Only>
    </Section>
  );
}
