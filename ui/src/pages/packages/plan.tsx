import type { ImportPreview } from "@/api/types";
import { Badge } from "@/components/badge";
import { Hint } from "@/components/fields";
import { Disclosure, Rows, Section } from "@/components/layout";
import { Notice } from "@/components/notice";
import { ServerText } from "@/components/server-text";
import { plural } from "@/lib/format";

type Plan = ImportPreview["plan"];
type PlannedRecord = Plan["goalPlans"][number];

const ACTIONS = { update: "Replaces yours", skip: "Skipped", create: undefined, none: undefined };

/** All that an import would make or change. */
export function PlanView({ preview }: { preview: ImportPreview }) {
  const { plan, manifest } = preview;
  const schedulesOf = ({ slug }: PlannedRecord) =>
    manifest.issues
      .find((task) => task.slug === slug)
      ?.routine?.triggers.map(({ kind, cronExpression, timezone }) =>
        cronExpression ? `${cronExpression} (${timezone})` : kind,
      )
      .join(", ");
  const variablesOf = ({ slug }: PlannedRecord) =>
    preview.envInputs
      .filter(({ projectSlug }) => projectSlug === slug)
      .map(asAssignment)
      .join(" ");
  return (
    <>
      {plan.agentPlans.length > 0 && (
        <Section title="Agents, and what each would run">
          <Rows>
            {plan.agentPlans.map((agent) => (
              <AgentRow key={agent.slug} agent={agent} inputs={preview.envInputs} />
            ))}
          </Rows>
        </Section>
      )}
      {plan.agentPlans.some(({ runtime }) => runtime?.dangerousFlags.length) && (
        <Hint>
          A marked agent runs its tools without asking. Holdco's sandbox, while it is on, limits where they write.
        </Hint>
      )}
      <div>
        <Records noun="goal" records={plan.goalPlans} />
        <Records noun="squad" records={plan.squadPlans} />
        <Records noun="project" records={plan.projectPlans} detailOf={variablesOf} />
        <Records noun="issue" records={plan.issuePlans.filter(({ isRoutine }) => !isRoutine)} />
        <Records noun="routine" records={plan.issuePlans.filter(({ isRoutine }) => isRoutine)} detailOf={schedulesOf} />
        <Records noun="skill" records={plan.skillPlans} />
      </div>
      <Warnings warnings={preview.warnings} />
      {preview.errors.map((error, at) => (
        <Notice key={at} tone="bad">
          {error}
        </Notice>
      ))}
    </>
  );
}

export function Warnings({ warnings }: { warnings: string[] }) {
  if (warnings.length === 0) return null;
  return (
    <Notice tone="warn">
      <ul aria-label="Warnings" tabIndex={0} className="flex max-h-56 flex-col gap-1 overflow-y-auto">
        {warnings.map((warning, at) => (
          <li key={at}>
            <ServerText>{warning}</ServerText>
          </li>
        ))}
      </ul>
    </Notice>
  );
}

function asAssignment({ key, source, defaultValue, secret }: ImportPreview["envInputs"][number]) {
  return source === "company" ? `${key}=(your secret ${secret ?? key})` : `${key}=${defaultValue ?? "…"}`;
}

function AgentRow({ agent, inputs }: { agent: Plan["agentPlans"][number]; inputs: ImportPreview["envInputs"] }) {
  const { slug, plannedName, action, runtime, needsApproval } = agent;
  const variables = inputs.filter(({ agentSlug }) => agentSlug === slug).map(asAssignment);
  return (
    <article aria-label={plannedName} className="flex flex-col gap-1 px-3 py-2">
      <p className="flex flex-wrap items-center gap-1.5">
        <span className="mr-auto font-medium wrap-anywhere">{plannedName}</span>
        {ACTIONS[action] && <Badge>{ACTIONS[action]}</Badge>}
        {needsApproval && <Badge tone="accent">Needs approval</Badge>}
        {runtime?.dangerousFlags.map((flag) => (
          <Badge key={flag} tone="warn">
            {flag}
          </Badge>
        ))}
      </p>
      {runtime && (
        <code className="text-xs wrap-anywhere text-muted">
          {[...variables, runtime.command ?? "(no command yet)"].join(" ")}
        </code>
      )}
    </article>
  );
}

interface RecordsProps {
  noun: string;
  records: PlannedRecord[];
  detailOf?: (record: PlannedRecord) => string | undefined;
}

function Records({ noun, records, detailOf }: RecordsProps) {
  if (records.length === 0) return null;
  return (
    <Disclosure summary={plural(records.length, noun)}>
      <ul className="mb-2 flex flex-col gap-1 pl-5 wrap-anywhere">
        {records.map((record, at) => (
          <li key={at}>
            {record.plannedName} {ACTIONS[record.action] && <Badge>{ACTIONS[record.action]}</Badge>}{" "}
            <span className="text-xs text-muted">
              {record.reason} {detailOf?.(record)}
            </span>
          </li>
        ))}
      </ul>
    </Disclosure>
  );
}
