import { getRouteApi } from "@tanstack/react-router";
import { Tabs } from "@/components/layout";
import { useSearchParams } from "@/lib/use-search-params";
import { Page } from "@/shell/page";
import { Notifications } from "../notifications/section";
import { Account } from "./account";
import { CompanySettings } from "./company";
import { Labels } from "./labels";
import { Secrets } from "./secrets";
import { BoardTokens } from "./tokens";

const route = getRouteApi("/$company/settings");

const TABS = [
  { value: "company", label: "Company", Content: CompanySettings },
  { value: "labels", label: "Labels", Content: Labels },
  { value: "secrets", label: "Secrets", Content: Secrets },
  { value: "notifications", label: "Notifications", Content: Notifications },
  { value: "tokens", label: "Tokens", Content: BoardTokens },
  { value: "account", label: "Account", Content: Account },
] as const;

export default function SettingsPage() {
  const tab = useSearchParams(route.useSearch())("tab");
  const { value, Content } = TABS.find(({ value }) => value === tab.value) ?? TABS[0];
  return (
    <Page
      title="Settings"
      width="narrow"
      toolbar={<Tabs label="Sections" tabs={TABS} value={value} onChange={tab.onChange} />}
    >
      <Content />
    </Page>
  );
}
