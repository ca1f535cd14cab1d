import { api, withIds } from "@/api/client";
import type { Project, Workspace } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { FieldRow, labelledChoices, namedChoices, SelectField, TextAreaField, TextField } from "@/components/fields";
import { useMay } from "@/components/rights";
import { SettingsForm } from "@/components/settings-form";
import { useDraft } from "@/lib/use-draft";
import { useAgents } from "@/shell/company";

const POLICIES: Record<Workspace["mergePolicy"], string> = {
  land: "Land it on the target branch",
  approve: "Land it once the board approves",
  push_branch: "Push its branch, for review elsewhere",
};

const CODE = { className: "font-mono text-xs", spellCheck: false, autoCapitalize: "off" };

/** A project's repository, its commands, and what becomes of finished work. */
export function Repository({ project: { id: projectId, workspaces } }: { project: Project }) {
  const [workspace] = workspaces;
  const draft = useDraft({
    source: workspace?.repoUrl ?? workspace?.cwd ?? "",
    repoRef: workspace?.repoRef ?? null,
    setupCommand: workspace?.setupCommand ?? null,
    checkCommand: workspace?.checkCommand ?? null,
    timeoutSec: String(workspace?.timeoutSec ?? 1800),
    mergePolicy: workspace?.mergePolicy ?? "land",
    refineryAgentId: workspace?.refineryAgentId ?? null,
    maxAttempts: String(workspace?.maxAttempts ?? 3),
  });
  const ids = workspace && withIds({ projectId, workspaceId: workspace.id });

  function save() {
    const { source, timeoutSec, maxAttempts, ...plain } = draft.edits;
    const body = {
      ...(source !== undefined && sourceFields(source.trim())),
      ...plain,
      ...(timeoutSec && { timeoutSec: Number(timeoutSec) }),
      ...(maxAttempts && { maxAttempts: Number(maxAttempts) }),
    };
    return ids
      ? api.PATCH("/api/projects/{projectId}/workspaces/{workspaceId}", { ...ids, body })
      : api.POST("/api/projects/{projectId}/workspaces", { ...withIds({ projectId }), body });
  }

  return (
    <>
      <SettingsForm title="Repository and checks" draft={draft} save={save}>
        <fieldset disabled={!useMay("board")} className="flex min-w-0 flex-col gap-3.5">
          <FieldRow>
            <TextField
              label="Repository"
              placeholder="/home/you/shop"
              hint={
                workspace?.hasCredential
                  ? "It has a stored credential, which goes if you change the address."
                  : "A URL, or a full path on the server. A credential in a URL is stored encrypted. With none, each issue gets a plain folder."
              }
              {...CODE}
              {...draft.text("source")}
            />
            <TextField
              label="Target branch"
              placeholder="Its current branch"
              {...CODE}
              {...draft.optional("repoRef")}
            />
          </FieldRow>
          <TextAreaField
            label="Set-up command"
            hint="Runs in each new working tree, and before each check."
            placeholder="npm ci"
            {...CODE}
            {...draft.optional("setupCommand")}
          />
          <TextAreaField
            label="Check command"
            hint="Runs on the exact commit that would land. An issue is done only if it succeeds."
            placeholder="npm test"
            {...CODE}
            {...draft.optional("checkCommand")}
          />
          <FieldRow>
            <SelectField label="When work passes" choices={labelledChoices(POLICIES)} {...draft.text("mergePolicy")} />
            <SelectField
              label="Conflicts go to"
              blank="The issue's assignee"
              choices={namedChoices(useAgents())}
              {...draft.optional("refineryAgentId")}
            />
          </FieldRow>
          <FieldRow>
            <TextField label="Seconds for each command" type="number" min="1" required {...draft.text("timeoutSec")} />
            <TextField label="Attempts before a hold" type="number" min="1" required {...draft.text("maxAttempts")} />
          </FieldRow>
        </fieldset>
      </SettingsForm>
      {ids && (
        <ActionButton
          look="danger"
          className="self-start"
          confirm={{
            title: "Remove the repository and the check?",
            consequence:
              "Issues are then done without a check, and nothing lands. The repository itself is not touched.",
            verb: "Remove",
          }}
          action={() => api.DELETE("/api/projects/{projectId}/workspaces/{workspaceId}", ids).then(draft.reset)}
        >
          Remove from the project
        </ActionButton>
      )}
    </>
  );
}

function sourceFields(source: string) {
  if (!source) return { cwd: null, repoUrl: null, repoRef: null };
  return /^[/~.]/.test(source) ? { cwd: source, repoUrl: null } : { cwd: null, repoUrl: source };
}
