import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import { QUESTION } from "@/api/routes";
import type { Confirmation, Interaction, Questionnaire, TaskSuggestions } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { Button } from "@/components/button";
import { Dialog } from "@/components/dialog";
import { CheckField, Hint, TextAreaField } from "@/components/fields";
import { Form } from "@/components/form";
import { Loaded } from "@/components/states";
import { Ago } from "@/components/time";
import { humanize, plural } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { targetOf } from "@/markdown/links";
import { Markdown } from "@/markdown/markdown";
import { Author } from "@/records/agent";
import { useTeamNames } from "@/records/team";
import { useMe } from "@/shell/company";

const pathOf = ({ issueId, id }: Interaction) => withIds({ issueId, interactionId: id });

interface Props<Payload> {
  question: Interaction;
  payload: Payload;
}

/** A question in the thread. Once it is settled, the answer follows it as a comment. */
export function QuestionCard({ question }: { question: Interaction }) {
  const { payload, result, createdByAgentId, createdByUserId, createdAt } = question;
  const { canWrite } = useMe();
  const prompts =
    "tasks" in payload
      ? payload.tasks.map(({ title }) => title)
      : "questions" in payload
        ? payload.questions.map(({ prompt }) => prompt)
        : [payload.prompt];
  return (
    <article aria-label="Question" className={`card flex flex-col gap-2 px-3 py-2.5 ${result ? "" : "border-accent"}`}>
      <header className="flex flex-wrap items-center gap-2">
        <Author agentId={createdByAgentId} userId={createdByUserId} />
        <span className="text-soft">{"tasks" in payload ? "suggested tasks" : "asked"}</span>
        <Ago time={createdAt} />
        <span className="ml-auto flex">
          <Badge tone={result ? "neutral" : "accent"}>{result ? humanize(result.outcome) : "Needs an answer"}</Badge>
        </span>
      </header>
      {question.title && <h3 className="font-semibold wrap-anywhere">{question.title}</h3>}
      {result || !canWrite ? (
        <p className="wrap-anywhere whitespace-pre-line text-soft">{prompts.join("\n")}</p>
      ) : (
        <AnswerForm question={question} />
      )}
    </article>
  );
}

/** For the attention list, from which the item goes once it is answered. */
export default function QuestionDialog(props: { issueId: string; id: string; title: string; onClose: () => void }) {
  const path = withIds({ issueId: props.issueId, interactionId: props.id });
  const query = useQuery(read(["question", props.id], () => api.GET(QUESTION, path), ["issue"]));
  return (
    <Dialog wide holdsInput title={props.title} onClose={props.onClose}>
      <Loaded query={query}>{(question) => <AnswerForm question={question} />}</Loaded>
    </Dialog>
  );
}

function AnswerForm({ question }: { question: Interaction }) {
  const { payload, summary } = question;
  return (
    <div className="flex flex-col gap-3 wrap-anywhere">
      {summary && <p className="text-soft">{summary}</p>}
      {"tasks" in payload ? (
        <Tasks question={question} payload={payload} />
      ) : "questions" in payload ? (
        <Questions question={question} payload={payload} />
      ) : (
        <Confirm question={question} payload={payload} />
      )}
    </div>
  );
}

function Dismiss({ question }: { question: Interaction }) {
  return (
    <ActionButton
      needs="member"
      look="quiet"
      action={() => api.POST(`${QUESTION}/cancel`, { ...pathOf(question), body: {} })}
    >
      Dismiss
    </ActionButton>
  );
}

function Questions({ question, payload }: Props<Questionnaire>) {
  const group = useId();
  const [picked, setPicked] = useState(new Map<string, string[]>());
  const [words, setWords] = useState(new Map<string, string>());
  const answers = payload.questions.map(({ id }) => ({
    questionId: id,
    optionIds: picked.get(id) ?? [],
    otherText: words.get(id),
  }));
  return (
    <Form
      submit={payload.submitLabel || "Answer"}
      action={() => api.POST(`${QUESTION}/respond`, { ...pathOf(question), body: { answers } })}
      extras={<Dismiss question={question} />}
    >
      {payload.questions.map(({ id, prompt, helpText, options = [], selectionMode, required }, at) => {
        const chosen = picked.get(id) ?? [];
        const isMulti = selectionMode === "multi";
        return (
          <fieldset key={id} className="flex min-w-0 flex-col gap-2">
            <legend className="mb-2 font-medium">
              {prompt} {required && <span className="font-normal text-muted">(required)</span>}
            </legend>
            {helpText && <Hint>{helpText}</Hint>}
            {options.map((option) => (
              <CheckField
                key={option.id}
                type={isMulti ? "checkbox" : "radio"}
                name={`${group}-${at}`}
                label={option.label}
                hint={option.description}
                checked={chosen.includes(option.id)}
                onChange={() => setPicked(new Map(picked).set(id, isMulti ? toggled(chosen, option.id) : [option.id]))}
              />
            ))}
            <textarea
              aria-label={`In your own words: ${prompt}`}
              placeholder={options.length > 0 ? "Something else, or a remark" : "Your answer"}
              value={words.get(id) ?? ""}
              onChange={(event) => setWords(new Map(words).set(id, event.target.value))}
              className="control field-sizing-content max-h-60"
            />
          </fieldset>
        );
      })}
    </Form>
  );
}

interface DecisionProps {
  question: Interaction;
  /** The wording and terms that the asker gave. */
  terms?: Confirmation;
  submit: string;
  selection: { selectedClientKeys?: string[]; selectedOptionIds?: string[] };
  disabled?: boolean;
  children: ReactNode;
}

/** Accepts what its children show, or declines it with a reason. */
function Decision({ question, terms, submit, selection, disabled, children }: DecisionProps) {
  const [reason, setReason] = useState<string>();
  const decline = terms?.rejectLabel || "Decline";
  const reject = () => api.POST(`${QUESTION}/reject`, { ...pathOf(question), body: { reason } });
  if (reason !== undefined) {
    return (
      <Form submit={decline} look="danger" action={reject} onCancel={() => setReason(undefined)}>
        <TextAreaField
          label={terms?.rejectReasonLabel || "Reason"}
          placeholder={terms?.declineReasonPlaceholder ?? undefined}
          required={!!terms?.rejectRequiresReason}
          autoFocus
          value={reason}
          onChange={(event) => setReason(event.target.value)}
        />
      </Form>
    );
  }
  const asksWhy = terms?.rejectRequiresReason || terms?.allowDeclineReason !== false;
  const extras = (
    <>
      <Dismiss question={question} />
      {asksWhy ? (
        <Button onClick={() => setReason("")}>{decline}</Button>
      ) : (
        <ActionButton needs="member" action={reject}>
          {decline}
        </ActionButton>
      )}
    </>
  );
  const accept = () => api.POST(`${QUESTION}/accept`, { ...pathOf(question), body: selection });
  return (
    <Form submit={submit} action={accept} disabled={disabled} extras={extras} className="gap-2.5!">
      {children}
    </Form>
  );
}

function Confirm({ question, payload }: Props<Confirmation>) {
  const [chosen, setChosen] = useState(payload.defaultSelectedOptionIds ?? []);
  const { prompt, detailsMarkdown, options = [], target } = payload;
  const link = targetOf(target?.href ?? "");
  const about = target && (target.label ?? (target.type === "custom" ? target.key : `the document “${target.key}”`));
  return (
    <Decision
      question={question}
      terms={payload}
      submit={payload.acceptLabel || "Confirm"}
      selection={{ selectedOptionIds: chosen }}
    >
      <p className="font-medium">{prompt}</p>
      {about && (
        <Hint>
          About{" "}
          {link.kind === "web" ? (
            <a href={link.url} title={link.url} target="_blank" rel="noopener noreferrer nofollow" className="link">
              {about}
            </a>
          ) : (
            about
          )}
        </Hint>
      )}
      {detailsMarkdown && <Markdown>{detailsMarkdown}</Markdown>}
      {options.map(({ id, label, description }) => (
        <CheckField
          key={id}
          label={label}
          hint={description}
          checked={chosen.includes(id)}
          onChange={() => setChosen(toggled(chosen, id))}
        />
      ))}
    </Decision>
  );
}

function Tasks({ question, payload: { tasks } }: Props<TaskSuggestions>) {
  const [chosen, setChosen] = useState(tasks.map(({ clientKey }) => clientKey));
  return (
    <Decision
      question={question}
      submit={`Create ${plural(chosen.length, "issue")}`}
      selection={{ selectedClientKeys: chosen }}
      disabled={chosen.length === 0}
    >
      {tasks.map((task) => (
        <CheckField
          key={task.clientKey}
          label={task.title}
          hint={<TaskFacts task={task} parent={tasks.find(({ clientKey }) => clientKey === task.parentClientKey)} />}
          checked={chosen.includes(task.clientKey)}
          onChange={() => setChosen(toggled(chosen, task.clientKey))}
        />
      ))}
    </Decision>
  );
}

type Task = TaskSuggestions["tasks"][number];

function TaskFacts({ task, parent }: { task: Task; parent?: Task }) {
  const assignee = useTeamNames({ agentIds: [task.assigneeAgentId ?? task.assigneeUserId ?? []].flat() });
  const facts = [
    assignee ? `For ${assignee}` : "For the backlog",
    parent && `part of “${parent.title}”`,
    task.priority && `${task.priority} priority`,
  ];
  return (
    <span className="whitespace-pre-line">
      {facts.filter(Boolean).join(", ")}. {task.description}
    </span>
  );
}
