import { useInfiniteQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { Stamp } from "lucide-react";
import { api, inCompany } from "@/api/client";
import { readPages } from "@/api/queries";
import { choicesOf } from "@/components/fields";
import { Tabs } from "@/components/layout";
import { PagedList, RULED } from "@/components/paged-list";
import { Empty, Loaded, ShowMore } from "@/components/states";

import { useSearchParams } from "@/lib/use-search-params";
import { ApprovalRow } from "@/records/approval";
import { useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { ApprovalCard } from "./card";

const route = getRouteApi("/$company/approvals");

export default function ApprovalsPage() {
  const { value: show = "open", onChange } = useSearchParams(route.useSearch())("show");
  const tabs = <Tabs label="Show" tabs={choicesOf(["open", "decided"])} value={show} onChange={onChange} />;
  return (
    <Page title="Approvals" width={show === "decided" ? "full" : "narrow"} actions={tabs}>
      {show === "decided" ? <Decided /> : <Open />}
    </Page>
  );
}

function useApprovals(status: string, limit: number) {
  const company = useCompany().id;
  return useInfiniteQuery(
    readPages(
      ["approvals", company, status],
      (cursor) => api.GET("/api/companies/{companyId}/approvals", inCompany(company, { status, limit, cursor })),
      ["approval"],
    ),
  );
}

function Open() {
  const query = useApprovals("pending,revision_requested", 30);
  return (
    <Loaded query={query}>
      {(approvals) => (
        <>
          {approvals.length === 0 && (
            <Empty icon={Stamp} title="Nothing waits for a decision">
              Agents ask here before they hire, start on a plan, or spend beyond a budget.
            </Empty>
          )}
          {approvals.map((approval) => (
            <ApprovalCard key={approval.id} approval={approval} />
          ))}
          <ShowMore query={query}>Show more</ShowMore>
        </>
      )}
    </Loaded>
  );
}

function Decided() {
  const query = useApprovals("approved,rejected,cancelled", 100);
  return (
    <PagedList
      label="Decided approvals"
      query={query}
      rowHeight={41}
      className={RULED}
      empty={<Empty icon={Stamp} title="Nothing has been decided yet" />}
    >
      {(approval) => <ApprovalRow approval={approval} />}
    </PagedList>
  );
}
