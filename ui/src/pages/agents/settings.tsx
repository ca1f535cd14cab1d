import { api, withIds } from "@/api/client";
import type { Agent, AgentFields } from "@/api/types";
import {
  CheckField,
  choicesOf,
  FieldRow,
  Hint,
  labelledChoices,
  SelectField,
  TextAreaField,
  TextField,
} from "@/components/fields";
import { SettingsForm } from "@/components/settings-form";
import { toggled } from "@/lib/lists";
import { useDraft } from "@/lib/use-draft";
import { personOptions } from "@/records/agent";
import { type Place, PlaceField } from "@/records/runner";
import { useMembers } from "@/shell/company";
import { WorkingHoursSettings } from "../settings/working-hours";
import { type Profile, ProfileFields } from "./profile-fields";
import { type Runtime, RuntimeFields } from "./runtime-fields";

const update = (agent: Agent, body: AgentFields) =>
  api.PATCH("/api/agents/{agentId}", { ...withIds({ agentId: agent.id }), body });

export function AgentSettings({ agent }: { agent: Agent }) {
  const profile = useDraft<Profile>(agent);
  const runtime = useDraft<Runtime>({ adapterType: agent.adapterType, adapterConfig: agent.adapterConfig });
  return (
    <>
      <SettingsForm title="Profile" draft={profile} save={() => update(agent, profile.edits)}>
        <ProfileFields draft={profile} agentId={agent.id} />
      </SettingsForm>
      <SettingsForm
        title="How it runs"
        draft={runtime}
        save={() => update(agent, { ...runtime.values, replaceAdapterConfig: true })}
      >
        <RuntimeFields value={runtime.values} onChange={runtime.set} />
      </SettingsForm>
      <PlaceSettings agent={agent} />
      <FallbackSettings agent={agent} />
      <WakeSettings agent={agent} />
      <WorkingHoursSettings
        hours={agent.workingHours}
        otherwise="the company's hours apply"
        save={(body) => update(agent, body)}
      />
      <PromptSettings agent={agent} />
      <PrivacySettings agent={agent} />
    </>
  );
}

function PlaceSettings({ agent }: { agent: Agent }) {
  const draft = useDraft<Place>(agent);
  return (
    <SettingsForm title="Where it runs" draft={draft} save={() => update(agent, draft.edits)}>
      <PlaceField value={draft.values} onChange={draft.set} />
    </SettingsForm>
  );
}

function FallbackSettings({ agent }: { agent: Agent }) {
  const draft = useDraft<{ fallback: Runtime | null }>({ fallback: agent.fallback ?? null });
  const { fallback } = draft.values;
  return (
    <SettingsForm title="Fallback" draft={draft} save={() => update(agent, { fallback })}>
      <CheckField
        label="Use another model or adapter when its own fails"
        hint="It is also used while the agent's provider account is on hold. With the same adapter, fill in only what differs."
        checked={!!fallback}
        onChange={() =>
          draft.set({ fallback: fallback ? null : { adapterType: agent.adapterType, adapterConfig: {} } })
        }
      />
      {fallback && <RuntimeFields value={fallback} onChange={(changed) => draft.set({ fallback: changed })} />}
    </SettingsForm>
  );
}

function PrivacySettings({ agent }: { agent: Agent }) {
  const draft = useDraft<Pick<Agent, "privateToUserIds">>(agent);
  const chosen = draft.values.privateToUserIds;
  const members = personOptions(useMembers());
  const former = agent.privateToUserIds.filter((id) => !members.some(({ value }) => value === id));
  return (
    <SettingsForm title="Private to" draft={draft} save={() => update(agent, draft.edits)}>
      {[...members, ...choicesOf(former, () => "A former member")].map(({ value, label }) => (
        <CheckField
          key={value}
          label={label}
          checked={chosen.includes(value)}
          onChange={() => draft.set({ privateToUserIds: toggled(chosen, value) })}
        />
      ))}
      <Hint>Only they can give it work and read its output. With nobody chosen, everyone can.</Hint>
    </SettingsForm>
  );
}

const CONTEXT_MODES: Record<Agent["contextMode"], string> = {
  thin: "Thin: the cause, the issue, its goals and new comments",
  fat: "Fat: also earlier comments, related issues, the inbox and colleagues",
};

function PromptSettings({ agent }: { agent: Agent }) {
  const draft = useDraft<Pick<Agent, "contextMode" | "promptTemplate">>(agent);
  return (
    <SettingsForm title="Prompt" draft={draft} save={() => update(agent, draft.edits)}>
      <SelectField label="Context" choices={labelledChoices(CONTEXT_MODES)} {...draft.text("contextMode")} />
      <TextAreaField
        label="Template"
        hint="Replaces the prompt of each run. {{prompt}} stands for the usual one, and {{wake}}, {{issue}} and {{comments}} for its parts."
        {...draft.optional("promptTemplate")}
      />
    </SettingsForm>
  );
}

function WakeSettings({ agent }: { agent: Agent }) {
  const { heartbeat } = agent.runtimeConfig;
  const draft = useDraft({
    minutes: heartbeat?.enabled && heartbeat.intervalSec ? String(heartbeat.intervalSec / 60) : "",
    maxConcurrentRuns: String(heartbeat?.maxConcurrentRuns ?? 1),
    wakeOnDemand: heartbeat?.wakeOnDemand ?? true,
    skipTimerWhenNoActionableWork: heartbeat?.skipTimerWhenNoActionableWork ?? true,
    canCreateAgents: agent.permissions.canCreateAgents ?? false,
  });

  function save() {
    const { minutes, maxConcurrentRuns, canCreateAgents, ...flags } = draft.values;
    const intervalSec = Math.round(Number(minutes) * 60);
    const timer = { enabled: intervalSec > 0, intervalSec, maxConcurrentRuns: Number(maxConcurrentRuns) };
    return update(agent, { runtimeConfig: { heartbeat: { ...flags, ...timer } }, permissions: { canCreateAgents } });
  }

  return (
    <SettingsForm title="When it runs, and what it may do" draft={draft} save={save}>
      <FieldRow>
        <TextField
          label="Timer (minutes)"
          hint="Left empty, there is no timer."
          type="number"
          min="0"
          step="any"
          {...draft.text("minutes")}
        />
        <TextField
          label="Runs at a time"
          type="number"
          min="1"
          max="50"
          required
          {...draft.text("maxConcurrentRuns")}
        />
      </FieldRow>
      <CheckField
        label="Wake on assignments, comments and decisions"
        hint="Without this, only the timer wakes it."
        {...draft.flag("wakeOnDemand")}
      />
      <CheckField
        label="Skip the timer when there is nothing to do"
        hint="Without this, every tick starts a run and pays for it."
        {...draft.flag("skipTimerWhenNoActionableWork")}
      />
      <CheckField
        label="May hire copies of itself"
        hint="Only where the company does not require approval of hires."
        {...draft.flag("canCreateAgents")}
      />
    </SettingsForm>
  );
}
