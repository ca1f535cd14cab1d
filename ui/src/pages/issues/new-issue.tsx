import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { toast } from "sonner";
import { api, inCompany, reply } from "@/api/client";
import { projectsQuery } from "@/api/queries";
import type { IssueFields } from "@/api/types";
import { FormDialog } from "@/components/dialog";
import { Hint } from "@/components/fields";
import { toggled } from "@/lib/lists";
import { useStored } from "@/lib/use-stored";
import { MarkdownEditor } from "@/markdown/editor";
import type { IssueBrief } from "@/records/issue";
import { useAgent, useCompany } from "@/shell/company";
import { DelegateWriting } from "../chat/delegate-writing";
import { AssigneePicker, LabelPicker, PriorityPicker, ProjectPicker, StatusPicker } from "./pickers";

/** The company's project, if it has just one and that has a repository or a check. */
function useOnlyRepository() {
  const [only, ...others] =
    useQuery(projectsQuery(useCompany().id)).data?.filter(({ archivedAt }) => !archivedAt) ?? [];
  return only?.workspaces.length && others.length === 0 ? only : undefined;
}

export function NewIssue({ parent, onClose }: { parent?: IssueBrief; onClose: () => void }) {
  const company = useCompany().id;
  const navigate = useNavigate({ from: "/$company" });
  const draftKey = `draft.newIssue.${parent?.id ?? company}`;
  const [title, setTitle] = useStored(`${draftKey}.title`);
  const [description, setDescription] = useStored(`${draftKey}.description`);
  const [chosen, setFields] = useState<IssueFields>({ priority: "medium", parentId: parent?.id });
  const repository = useOnlyRepository();
  // Outside its project an issue would get no working tree, review or check. A sub-issue takes its parent's.
  const fields = { ...(!parent && { projectId: repository?.id }), ...chosen };
  const change = (more: IssueFields) => setFields({ ...chosen, ...more });
  const assignee = useAgent(fields.assigneeAgentId);
  const status = fields.status ?? (assignee ? "todo" : "backlog");
  const labelIds = fields.labelIds ?? [];

  function clear() {
    setTitle("");
    setDescription("");
  }

  async function create() {
    const body = { ...fields, title, description: description || undefined };
    const { identifier } = await reply(api.POST("/api/companies/{companyId}/issues", { ...inCompany(company), body }));
    clear();
    const open = () => void navigate({ to: "/$company/issues/$issue", params: { issue: identifier } });
    toast.success(`Created ${identifier}`, { action: { label: "Open", onClick: open } });
  }

  return (
    <FormDialog
      wide
      title={parent ? `New sub-issue of ${parent.identifier}` : "New issue"}
      submit="Create issue"
      action={create}
      onClose={onClose}
      extras={
        assignee
          ? status === "todo" && <Hint>This wakes {assignee.name}.</Hint>
          : !parent && (
              <DelegateWriting
                rough={`${title}\n\n${description}`.trim()}
                onSent={() => {
                  clear();
                  onClose();
                }}
              />
            )
      }
    >
      <input
        aria-label="Title"
        placeholder="Title"
        required
        value={title}
        onChange={(event) => setTitle(event.target.value)}
        className="control text-base font-medium"
      />
      <MarkdownEditor
        label="Description"
        placeholder="What should be done, and how will you know that it is?"
        value={description}
        onChange={setDescription}
      />
      <div className="flex flex-wrap gap-1.5">
        <AssigneePicker
          value={fields.assigneeSquadId ?? fields.assigneeAgentId ?? fields.assigneeUserId}
          onChange={change}
        />
        <StatusPicker value={status} onChange={change} />
        <PriorityPicker value={fields.priority} onChange={change} />
        <ProjectPicker value={fields.projectId} onChange={change} />
        <LabelPicker chosen={labelIds} onToggle={(id) => change({ labelIds: toggled(labelIds, id) })} />
      </div>
    </FormDialog>
  );
}
