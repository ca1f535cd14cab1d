import { useInfiniteQuery } from "@tanstack/react-query";
import { api, withIds } from "@/api/client";
import { readPages } from "@/api/queries";
import type { IssueDetail, IssueOverview } from "@/api/types";
import { Section } from "@/components/layout";
import { Loaded, ShowMore } from "@/components/states";
import { Ago } from "@/components/time";
import { Author } from "@/records/agent";
import { CommentCard } from "@/records/comment";
import { RunRow } from "@/records/run";
import { QuestionCard } from "./question";

const COMMENTS_PER_PAGE = 100;
/** Sorts after every time, so that an open question stays beside the comment box. */
const AT_THE_END = "9999";

/** The issue's comments, questions and runs, in the order in which they happened. */
export function Thread({ issue, overview }: { issue: IssueDetail; overview: IssueOverview | undefined }) {
  const { interactions: questions = [], runs = [] } = overview ?? {};
  const path = { issueId: issue.id };
  const comments = useInfiniteQuery(
    readPages(
      ["comments", issue.id],
      (cursor) => api.GET("/api/issues/{issueId}/comments", withIds(path, { cursor, limit: COMMENTS_PER_PAGE })),
      ["issue"],
    ),
  );
  const oldestShown = (comments.hasNextPage && comments.data?.at(-1)?.createdAt) || "";
  const entries = [
    ...(comments.data ?? []).map((comment) => ({
      at: comment.createdAt,
      view: (
        <CommentCard
          key={comment.id}
          comment={comment}
          entity={{ type: "comment", id: comment.id, parentId: issue.id, projectId: issue.projectId }}
        />
      ),
    })),
    ...questions.map((question) => ({
      at: question.resolvedAt ? question.createdAt : AT_THE_END,
      view: <QuestionCard key={question.id} question={question} />,
    })),
    ...runs.map((run) => ({
      at: run.startedAt ?? run.createdAt,
      view: (
        <div key={run.id} className="overflow-hidden rounded-lg">
          <RunRow run={run} onIssue />
        </div>
      ),
    })),
  ];
  return (
    <Section title="Thread">
      <p className="row text-soft">
        <Author
          agentId={issue.createdByAgentId}
          userId={issue.createdByUserId}
          plugin={/^plugin:([^:]+)/.exec(issue.originKind)?.[1]}
        />{" "}
        created the issue
        <Ago time={issue.createdAt} />
      </p>
      <ShowMore query={comments}>Show earlier comments</ShowMore>
      <Loaded query={comments}>
        {() =>
          entries
            .filter(({ at }) => at >= oldestShown)
            .sort((a, b) => a.at.localeCompare(b.at))
            .map(({ view }) => view)
        }
      </Loaded>
    </Section>
  );
}
