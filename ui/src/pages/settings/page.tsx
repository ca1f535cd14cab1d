import { getRouteApi } from "@tanstack/react-router";
import { Tabs } from "@/components/layout";
import { useSearchParams } from "@/lib/use-search-params";
import { useMe } from "@/shell/company";
import { Page } from "@/shell/page";
import { Notifications } from "../notifications/section";
import { Packages } from "../packages/section";
import { Account } from "./account";
import { Backups } from "./backups";
import { CompanySettings } from "./company";
import { Labels } from "./labels";
import { People } from "./people";
import { ProviderAccounts } from "./providers";
import { Secrets } from "./secrets";
import { Servers } from "./servers";
import { BoardTokens } from "./tokens";

const route = getRouteApi("/$company/settings");

const TABS = [
  { value: "company", label: "Company", Content: CompanySettings, forBoard: true },
  { value: "people", label: "People", Content: People },
  { value: "labels", label: "Labels", Content: Labels },
  { value: "providers", label: "Providers", Content: ProviderAccounts, forBoard: true },
  { value: "secrets", label: "Secrets", Content: Secrets, forBoard: true },
  { value: "notifications", label: "Notifications", Content: Notifications, forBoard: true },
  { value: "package", label: "Package", Content: Packages, forBoard: true },
  { value: "backups", label: "Backups", Content: Backups, forInstanceOwner: true },
  { value: "servers", label: "Servers", Content: Servers, forInstanceOwner: true },
  { value: "tokens", label: "Tokens", Content: BoardTokens },
  { value: "account", label: "Account", Content: Account },
] as const;

export default function SettingsPage() {
  const tab = useSearchParams(route.useSearch())("tab");
  const { isBoard, isInstanceOwner } = useMe();
  const tabs = TABS.filter((tab) => ("forInstanceOwner" in tab ? isInstanceOwner : isBoard || !("forBoard" in tab)));
  const { value, Content } = tabs.find(({ value }) => value === tab.value) ?? tabs[0] ?? TABS[0];
  return (
    <Page
      title="Settings"
      width="narrow"
      toolbar={<Tabs label="Sections" tabs={tabs} value={value} onChange={tab.onChange} />}
    >
      <Content />
    </Page>
  );
}
