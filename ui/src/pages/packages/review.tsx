import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { useId, useState } from "react";
import { queryClient } from "@/api/cache";
import { companiesQuery } from "@/api/queries";
import type { ImportPreview, ImportRequest } from "@/api/types";
import { Button } from "@/components/button";
import { Hint, labelledChoices, SelectField, TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { Disclosure, Section } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Loading } from "@/components/states";
import { formatCents } from "@/lib/format";
import { useDebounced } from "@/lib/use-debounced";
import { useDraft } from "@/lib/use-draft";
import { NoCliFound, RuntimeFields, useNewRuntime } from "../agents/runtime-fields";
import { PlanView } from "./plan";
import { EVERYTHING, importPackage, previewImport, type Source } from "./sending";

type Strategy = ImportPreview["collisionStrategy"];

const STRATEGIES: Record<Strategy, string> = {
  rename: "Keep both, and number the new one",
  skip: "Keep mine",
  replace: "Replace mine, and the company's name",
};

const takesDefault = ({ runtime }: ImportPreview["plan"]["agentPlans"][number]) => runtime?.isDefault ?? false;

interface Props {
  source: Source;
  /** Without it, the import founds a company. */
  companyId?: string;
  onBack: () => void;
}

/** An import's preview, the operator's choices, and the button that carries it out. */
export function Review({ source, companyId, onBack }: Props) {
  const navigate = useNavigate();
  const runtime = useNewRuntime();
  const draft = useDraft({ name: null as string | null, strategy: "rename" });
  const [secretValues, setSecretValues] = useState<Record<string, string>>({});
  const request: ImportRequest = {
    include: EVERYTHING,
    target: companyId ? { mode: "existing_company", companyId } : { mode: "new_company" },
    collisionStrategy: draft.values.strategy as Strategy,
    defaultAdapter: runtime.values,
  };
  const settled = useDebounced(JSON.stringify(request));
  const query = useQuery({
    queryKey: ["import-preview", useId(), settled],
    queryFn: () => previewImport(source, JSON.parse(settled) as ImportRequest),
    staleTime: "static",
    gcTime: 0,
    placeholderData: keepPreviousData,
  });
  const preview = query.data;
  const isCurrent = settled === JSON.stringify(request) && !query.isPlaceholderData;

  async function carryOut() {
    const target = companyId ? request.target : ({ mode: "new_company", newCompanyName: draft.values.name } as const);
    const { company } = await importPackage(source, { ...request, target, secretValues });
    await queryClient.refetchQueries(companiesQuery());
    await navigate({ to: "/$company", params: { company: company.issuePrefix } });
  }

  const back = (
    <Button look="quiet" onClick={onBack}>
      Back
    </Button>
  );
  if (query.error) {
    return (
      <Notice tone="bad" action={back}>
        {query.error.message}
      </Notice>
    );
  }
  if (!preview) return <Loading />;
  const { plan, manifest, envInputs, errors } = preview;
  const missing = envInputs.filter(({ source }) => source === "missing").map(({ secret, key }) => secret ?? key);
  const needsRuntime = plan.agentPlans.some(takesDefault) || runtime.isChanged;
  return (
    <Form submit="Import" action={carryOut} disabled={!isCurrent || errors.length > 0} extras={back}>
      {companyId ? (
        <SelectField label="When a name is taken" choices={labelledChoices(STRATEGIES)} {...draft.text("strategy")} />
      ) : (
        <TextField
          label="Company name"
          placeholder={plan.companyName}
          hint={`Its budget is ${formatCents(plan.budgetMonthlyCents)} a month.`}
          {...draft.optional("name")}
        />
      )}
      {manifest.company.description && <p className="line-clamp-3 text-soft">{manifest.company.description}</p>}
      {needsRuntime && (
        <Section title={plan.agentPlans.every(takesDefault) ? "How its agents run" : "For agents that name no adapter"}>
          <NoCliFound />
          <RuntimeFields value={runtime.values} onChange={runtime.set} isBrief />
        </Section>
      )}
      <PlanView preview={preview} />
      {missing.length > 0 && (
        <Disclosure summary="Give the secrets that it asks for">
          {[...new Set(missing)].map((name) => (
            <TextField
              key={name}
              label={name}
              type="password"
              placeholder="Later"
              value={secretValues[name] ?? ""}
              onChange={({ target }) => setSecretValues({ ...secretValues, [name]: target.value })}
            />
          ))}
        </Disclosure>
      )}
      <Hint>Agents and routines arrive paused. Nothing runs until you start them.</Hint>
    </Form>
  );
}
