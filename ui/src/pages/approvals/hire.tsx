import { useQuery } from "@tanstack/react-query";
import { adaptersQuery } from "@/api/queries";
import { Fact, Facts } from "@/components/layout";
import { formatCents, formatDuration, formatValue } from "@/lib/format";
import { asList, asNumber, asObject, asText, isBlank, type JsonObject, omit } from "@/lib/json";
import { AgentLink, ROLES } from "@/records/agent";
import { HIDDEN, JsonFacts } from "@/records/values";
import { useAgents } from "@/shell/company";

const SHOWN_BY_NAME = [
  "key",
  "agentId",
  "name",
  "role",
  "title",
  "reportsTo",
  "budgetMonthlyCents",
  "adapterType",
  "adapterConfig",
  "runtimeConfig",
  "permissions",
];

/** All that an agent would be, and above all what the server would run for it. */
export function HireFacts({ hire, defaultManagerId }: { hire: JsonObject; defaultManagerId?: string | null }) {
  const config = asObject(hire.adapterConfig);
  const timer = asObject(asObject(hire.runtimeConfig).heartbeat);
  const budget = asNumber(hire.budgetMonthlyCents);
  const role = asText(hire.role) ?? "general";
  const adapterType = asText(hire.adapterType) ?? "process";
  const adapter = useQuery(adaptersQuery()).data?.find(({ type }) => type === adapterType);
  const words = [config.command, ...asList(config.args), ...asList(config.extraArgs)].filter((word) => word != null);
  return (
    <Facts>
      <Fact name="Name">
        <span className="font-medium">{asText(hire.name) ?? "none"}</span>
      </Fact>
      <Fact name="Job">
        {[...new Set([asText(hire.title), ROLES[role as keyof typeof ROLES] ?? role])].filter(Boolean).join(", ")}
      </Fact>
      <Fact name="Manager">
        <AgentByName name={asText(hire.reportsTo) ?? defaultManagerId} fallback="The board" />
      </Fact>
      <Fact name="Budget">{budget ? `${formatCents(budget)} a month` : "Only the company's"}</Fact>
      <Fact name="Runs on">{adapter?.label ?? adapterType}</Fact>
      {words.length > 0 && (
        <Fact name={config.command ? "Command" : "Arguments"}>
          <pre className="code-block">{words.map(quoted).join(" ")}</pre>
        </Fact>
      )}
      <Bindings name="Environment" bindings={asObject(config.env)} />
      <Bindings name="Headers" bindings={asObject(config.headers)} />
      <JsonFacts object={omit(config, ["command", "args", "extraArgs", "env", "headers"])} />
      {timer.enabled === true && (
        <Fact name="Timer">
          Every {formatDuration((asNumber(timer.intervalSec) ?? 0) * 1000)}
          {timer.skipTimerWhenNoActionableWork === false && ", even with nothing to do"}
        </Fact>
      )}
      {(asNumber(timer.maxConcurrentRuns) ?? 1) > 1 && (
        <Fact name="Runs at a time">{asNumber(timer.maxConcurrentRuns)}</Fact>
      )}
      {asObject(hire.permissions).canCreateAgents === true && <Fact name="May hire">Copies of itself</Fact>}
      <JsonFacts object={omit(hire, SHOWN_BY_NAME)} />
    </Facts>
  );
}

/** Quotes make it plain where each argument begins and ends. Invisible characters are spelt out. */
function quoted(word: unknown) {
  const text = formatValue(word).replace(/[^\P{C}\n]/gu, (hidden) => `\\u{${hidden.codePointAt(0)?.toString(16)}}`);
  return /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

function Bindings({ name, bindings }: { name: string; bindings: JsonObject }) {
  if (isBlank(bindings)) return null;
  return (
    <Fact name={name}>
      {Object.entries(bindings).map(([variable, binding]) => {
        const { secretId, value } = asObject(binding);
        return (
          <p key={variable} className="font-mono text-xs">
            {variable}={secretId ? `the company's secret ${formatValue(secretId)}` : formatValue(value ?? binding)}
          </p>
        );
      })}
      {JSON.stringify(bindings).includes(HIDDEN) && (
        <p className="text-xs text-warn">Some values are hidden, and they can change what runs.</p>
      )}
    </Fact>
  );
}

/** A payload names an agent by id, or by a name or key of its own. */
export function AgentByName({ name, fallback }: { name: string | null | undefined; fallback: string }) {
  const agent = useAgents().find(({ id, urlKey }) => id === name || urlKey === name);
  return agent ? <AgentLink id={agent.id} /> : (name ?? fallback);
}
