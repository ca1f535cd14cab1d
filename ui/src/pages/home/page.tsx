import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { OctagonPause } from "lucide-react";
import { api, inCompany } from "@/api/client";
import { activityQuery, budgetsQuery, read } from "@/api/queries";
import type { Activity } from "@/api/types";
import { ActionButton } from "@/components/action-button";
import { Button, buttonClass } from "@/components/button";
import { Section } from "@/components/layout";
import { Notice } from "@/components/notice";
import { Only } from "@/components/rights";
import { LoadedRows } from "@/components/states";
import { Ago, Elapsed } from "@/components/time";
import { SlotSections } from "@/plugins/slots";
import { AgentName } from "@/records/agent";
import { RunLink, RunStatusBadge, whyItRan } from "@/records/run";
import { useAgents, useCompany } from "@/shell/company";
import { showOverlay } from "@/shell/overlays";
import { Page } from "@/shell/page";
import { Sentence } from "../activity/sentence";
import { BudgetRow } from "../costs/budget-row";
import { Attention } from "./attention";
import { Digest } from "./digest";

const NEWS: Activity["action"][] = [
  "agent.created",
  "agent.approved",
  "agent.paused",
  "agent.resumed",
  "agent.terminated",
  "approval.created",
  "approval.approved",
  "approval.rejected",
  "budget.hard_threshold_crossed",
  "company.paused",
  "company.resumed",
  "issue.created",
  "issue.comment_added",
  "issue.document_created",
  "issue.held",
];

export default function HomePage() {
  const hasAgents = useAgents().length > 0;
  return (
    <Page title="Home" actions={<StopCompany />}>
      {!hasAgents && (
        <Notice
          tone="accent"
          action={
            <Only needs="board">
              <Button look="primary" onClick={() => showOverlay("newAgent")}>
                Hire an agent
              </Button>
            </Only>
          }
        >
          Nobody works here yet.
        </Notice>
      )}
      <div className="grid grid-cols-1 items-start gap-6 lg:grid-cols-[minmax(0,1fr)_20rem]">
        <div className="flex flex-col gap-6">
          <Attention />
          <Digest />
          <SlotSections types={["dashboardWidget"]} />
        </div>
        <div className="flex flex-col gap-6">
          <WorkingNow />
          <Spend />
          <Latest />
        </div>
      </div>
    </Page>
  );
}

function StopCompany() {
  const { id, name, status } = useCompany();
  if (status !== "active") return null;
  const consequence =
    "Every live run is ended now, and no agent starts until you resume the company. The work that waits is kept.";
  return (
    <ActionButton
      look="danger"
      icon={OctagonPause}
      confirm={{ title: `Stop ${name}?`, consequence, verb: "Stop everything" }}
      action={() => api.PATCH("/api/companies/{companyId}", { ...inCompany(id), body: { status: "paused" } })}
    >
      Stop company
    </ActionButton>
  );
}

function WorkingNow() {
  const company = useCompany().id;
  const runs = useQuery({
    ...read(["live-runs", company], () => api.GET("/api/companies/{companyId}/live-runs", inCompany(company)), [
      "heartbeat_run",
    ]),
    select: (unfinished) => unfinished.filter(({ status }) => status === "running"),
  });
  return (
    <Section title="Working now">
      <LoadedRows query={runs} none="Nobody is working, so nothing is being spent.">
        {(run) => (
          <RunLink key={run.id} id={run.id} className="row flex-wrap gap-y-0.5 py-2.5">
            <span className="flex min-w-0 flex-1">
              <AgentName id={run.agentId} />
            </span>
            <span className="text-xs text-muted">{run.startedAt && <Elapsed from={run.startedAt} />}</span>
            <RunStatusBadge status={run.status} />
            <span className="w-full truncate pl-6 text-muted">
              {run.issueIdentifier ? `${run.issueIdentifier} ${run.issueTitle}` : whyItRan(run)}
            </span>
          </RunLink>
        )}
      </LoadedRows>
    </Section>
  );
}

function Spend() {
  const policies = useQuery({
    ...budgetsQuery(useCompany().id),
    select: ({ policies }) => policies.filter(({ scopeType }) => scopeType === "company"),
  });
  return (
    <Section
      title="Spend"
      actions={
        <Link from="/$company" to="/$company/costs" className={buttonClass("quiet")}>
          All costs
        </Link>
      }
    >
      <LoadedRows query={policies} none="The company has no budget, so there is no limit on spending.">
        {(policy) => <BudgetRow key={policy.id} policy={policy} />}
      </LoadedRows>
    </Section>
  );
}

function Latest() {
  const rows = useInfiniteQuery(activityQuery(useCompany().id, { action: NEWS.join(), limit: 6 }));
  return (
    <Section
      title="Latest"
      actions={
        <Link from="/$company" to="/$company/activity" className={buttonClass("quiet")}>
          All activity
        </Link>
      }
    >
      <LoadedRows query={rows} none="Nothing has happened yet.">
        {(row) => (
          <div key={row.id} className="row items-baseline py-2 text-xs leading-5 *:first:line-clamp-3">
            <Sentence row={row} />
            <Ago time={row.createdAt} />
          </div>
        )}
      </LoadedRows>
    </Section>
  );
}
