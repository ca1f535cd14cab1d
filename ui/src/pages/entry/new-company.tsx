import { Link, useNavigate } from "@tanstack/react-router";
import { Clapperboard } from "lucide-react";
import { useRef, useState } from "react";
import { queryClient } from "@/api/cache";
import { api, inCompany, reply } from "@/api/client";
import { companiesQuery } from "@/api/queries";
import type { Company } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { Button, buttonClass } from "@/components/button";
import { DollarField, TextAreaField, TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { Notice } from "@/components/notice";
import { toCents } from "@/lib/format";
import { useDraft } from "@/lib/use-draft";
import { NoCliFound, RuntimeFields, useFoundClis, useNewRuntime } from "../agents/runtime-fields";
import { Starters } from "../packages/starters";
import { EntryFrame } from "./frame";

const FIRST_ISSUE = "Make a plan for our goal, and ask the board to approve it";

export function NewCompany({ canLeave }: { canLeave: boolean }) {
  const navigate = useNavigate();
  const found = useFoundClis();
  const [step, setStep] = useState<"company" | "ceo">("company");
  const draft = useDraft({ name: "", goal: "", dollars: "100", ceo: "CEO", firstIssue: FIRST_ISSUE });
  const runtime = useNewRuntime();
  // What exists already, so that a second try after a failure does not make it again.
  const made = useRef<{ company?: Company; goal?: { id: string }; ceo?: { id: string } }>({});

  async function enter(company: Company, issue?: string) {
    await queryClient.refetchQueries(companiesQuery());
    const params = { company: company.issuePrefix };
    await navigate(
      issue ? { to: "/$company/issues/$issue", params: { ...params, issue } } : { to: "/$company", params },
    );
  }

  async function start() {
    const { name, goal: title, dollars, ceo: ceoName, firstIssue } = draft.values;
    const done = made.current;
    done.company ??= await reply(api.POST("/api/companies", { body: { name, budgetMonthlyCents: toCents(dollars) } }));
    const scope = inCompany(done.company.id);
    done.goal ??= await reply(
      api.POST("/api/companies/{companyId}/goals", { ...scope, body: { title, level: "company", status: "active" } }),
    );
    done.ceo ??= await reply(
      api.POST("/api/companies/{companyId}/agents", {
        ...scope,
        body: { name: ceoName, role: "ceo", ...runtime.values },
      }),
    );
    const body = { title: firstIssue, assigneeAgentId: done.ceo.id, goalId: done.goal.id };
    const issue = firstIssue.trim()
      ? await reply(api.POST("/api/companies/{companyId}/issues", { ...scope, body }))
      : undefined;
    await enter(done.company, issue?.identifier);
  }

  if (step === "ceo") {
    return (
      <EntryFrame title="Hire the CEO" lead="The CEO plans the work and proposes hires. You approve them.">
        <Form
          key={step}
          submit="Start the company"
          action={start}
          extras={
            <Button look="quiet" onClick={() => setStep("company")}>
              Back
            </Button>
          }
        >
          <TextField label="Name" required autoFocus {...draft.text("ceo")} />
          {found?.map(({ type, label, version }) => (
            <Notice key={type} tone="good">
              Found {label} {version} on the server.
            </Notice>
          ))}
          <NoCliFound />
          <RuntimeFields value={runtime.values} onChange={runtime.set} />
          <TextAreaField
            label="First issue"
            hint="The CEO starts on it at once. Left empty, nothing runs yet."
            {...draft.text("firstIssue")}
          />
        </Form>
      </EntryFrame>
    );
  }

  const demo = (
    <div className="card flex flex-wrap items-center gap-3 rounded-xl p-5">
      <p className="flex-1 basis-56 text-muted">
        <span className="block font-medium text-ink">Look around first</span>
        The demo company has scripted agents. It needs no model key and costs nothing.
      </p>
      <ActionButton icon={Clapperboard} action={async () => enter(await reply(api.POST("/api/demo")))}>
        Start the demo
      </ActionButton>
    </div>
  );
  return (
    <EntryFrame
      title="Start a company"
      lead="Give it a goal and a budget. Its agents do the rest."
      below={
        <>
          {demo}
          <Starters />
        </>
      }
    >
      <Form
        key={step}
        submit="Next"
        action={() => Promise.resolve(setStep("ceo"))}
        extras={
          canLeave && (
            <Link to="/" className={buttonClass("quiet")}>
              Cancel
            </Link>
          )
        }
      >
        <TextField label="Company name" required autoFocus {...draft.text("name")} />
        <TextField label="Goal" hint="Every agent is told this with every issue." required {...draft.text("goal")} />
        <DollarField
          label="Monthly budget ($)"
          hint="All work stops at this amount, until you raise it."
          min="0.01"
          required
          {...draft.text("dollars")}
        />
      </Form>
    </EntryFrame>
  );
}
