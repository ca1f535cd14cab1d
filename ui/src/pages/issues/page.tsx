import { getRouteApi } from "@tanstack/react-router";
import { Plus } from "lucide-react";
import { Button } from "@/components/button";
import { choicesOf } from "@/components/fields";
import { Tabs } from "@/components/layout";
import { Only } from "@/components/rights";
import { useSearchParams } from "@/lib/use-search-params";
import { useShortcuts } from "@/lib/use-shortcuts";
import { showOverlay } from "@/shell/overlays";
import { Page } from "@/shell/page";
import { IssueBoard } from "./board";
import { IssueFilters, useIssueFilter } from "./filters";
import { IssueList } from "./list";

const route = getRouteApi("/$company/issues");

export default function IssuesPage() {
  const { value: view = "list", onChange: show } = useSearchParams(route.useSearch())("view");
  const filter = useIssueFilter();
  useShortcuts({ b: () => show(view === "board" ? "list" : "board") });
  return (
    <Page
      title="Issues"
      width="full"
      toolbar={<IssueFilters />}
      actions={
        <>
          <Tabs label="View" tabs={choicesOf(["list", "board"])} value={view} onChange={show} />
          <Only needs="member">
            <Button look="primary" icon={Plus} onClick={() => showOverlay("newIssue")}>
              New issue
            </Button>
          </Only>
        </>
      }
    >
      {view === "board" ? <IssueBoard filter={filter} /> : <IssueList filter={filter} />}
    </Page>
  );
}
