import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import clsx from "clsx";
import { BellOff, CheckCheck, Inbox, Mail, MailOpen } from "lucide-react";
import { api, inCompany, withIds } from "@/api/client";
import { read, readPages } from "@/api/queries";
import type { InboxEntry, NoticeKind } from "@/api/types";
import { useAction } from "@/api/use-action";
import { ActionButton } from "@/components/action-button";
import { Dialog, DialogButton } from "@/components/dialog";
import { CheckField } from "@/components/fields";
import { Tabs } from "@/components/layout";
import { PagedList } from "@/components/paged-list";
import { Empty, Loaded } from "@/components/states";
import { Ago } from "@/components/time";
import { toggled } from "@/lib/lists";
import { useSearchParams } from "@/lib/use-search-params";
import { IssueLink, IssueStatusIcon } from "@/records/issue";
import { useAgent, useCompany, useMe, useMember } from "@/shell/company";
import { Page } from "@/shell/page";

const route = getRouteApi("/$company/inbox");

const VIEWS = [
  { value: "all", label: "All" },
  { value: "unread", label: "Unread" },
];

/** What the sender did, and the name of that kind of news. */
const KINDS: Record<NoticeKind, [did: string, name: string]> = {
  assigned: ["assigned it to you", "Assignments"],
  mentioned: ["mentioned you", "Mentions"],
  asked: ["has a question", "Questions"],
  review_requested: ["asks for your review", "Requests for your review"],
  commented: ["commented", "Comments on issues that you follow"],
  status_changed: ["changed its status", "Issues that you follow being finished, blocked or sent to review"],
};

export default function InboxPage() {
  const company = useCompany().id;
  const show = useSearchParams(route.useSearch())("show");
  const unread = show.value === "unread";
  const lines = readPages(
    ["inbox", company, unread],
    async (cursor) => {
      const page = await api.GET("/api/companies/{companyId}/inbox", inCompany(company, { unread, cursor }));
      return { ...page, data: page.data?.map((entry) => ({ ...entry, id: entry.issue.id })) };
    },
    ["issue"],
  );
  const actions = (
    <>
      <DialogButton needs="person" look="quiet" icon={BellOff} dialog={(close) => <Muting onClose={close} />}>
        Muting
      </DialogButton>
      <ActionButton
        needs="person"
        icon={CheckCheck}
        disabled={useMe().unreadCount === 0}
        action={() => api.POST("/api/companies/{companyId}/inbox/read", inCompany(company))}
      >
        Mark all read
      </ActionButton>
    </>
  );
  const empty = (
    <Empty icon={Inbox} title={unread ? "Nothing unread" : "No news yet"}>
      Mentions and assignments arrive here, with news of the issues that you take part in.
    </Empty>
  );
  return (
    <Page
      title="Inbox"
      width="full"
      actions={actions}
      toolbar={<Tabs label="Show" tabs={VIEWS} value={unread ? "unread" : "all"} onChange={show.onChange} />}
    >
      <PagedList label="Inbox" query={useInfiniteQuery(lines)} rowHeight={57} empty={empty}>
        {(entry) => <Line entry={entry} />}
      </PagedList>
    </Page>
  );
}

function Line({ entry: { issue, notice, notifiedAt, unreadCount } }: { entry: InboxEntry }) {
  const [agent, person] = [useAgent(notice.byAgentId), useMember(notice.byUserId)];
  const isUnread = unreadCount > 0;
  const path = withIds({ issueId: issue.id });
  const mark = () =>
    isUnread ? api.POST("/api/issues/{issueId}/read", path) : api.DELETE("/api/issues/{issueId}/read", path);
  return (
    <div className="flex items-center border-b pr-2 hover:bg-hover">
      <IssueLink issue={issue.identifier} className="row h-14 min-w-0 flex-1 hover:bg-transparent md:px-4">
        <span className={clsx("size-2 shrink-0 rounded-full", isUnread && "bg-brand")} />
        <IssueStatusIcon status={issue.status} />
        <span className="min-w-0 flex-1">
          <span className={clsx("block truncate", isUnread ? "font-semibold" : "text-soft")}>
            {issue.identifier} {issue.title}
          </span>
          <span className="block truncate text-muted">
            {agent?.name ?? person?.name ?? "Holdco"} {KINDS[notice.kind][0]}
            {unreadCount > 1 && ` · ${unreadCount} new`}
          </span>
        </span>
        <Ago time={notifiedAt} />
      </IssueLink>
      <ActionButton
        needs="person"
        icon={isUnread ? MailOpen : Mail}
        label={`Mark ${issue.identifier} ${isUnread ? "read" : "unread"}`}
        action={mark}
      />
    </div>
  );
}

function Muting({ onClose }: { onClose: () => void }) {
  const company = useCompany().id;
  const path = "/api/companies/{companyId}/inbox/settings";
  const settings = useQuery(read(["inbox-settings", company], () => api.GET(path, inCompany(company)), ["user"]));
  const save = useAction((mutedKinds: NoticeKind[]) => api.PUT(path, { ...inCompany(company), body: { mutedKinds } }));
  return (
    <Dialog title="What reaches your inbox" onClose={onClose}>
      <Loaded query={settings}>
        {({ mutedKinds }) => {
          const muted = (!save.isError && save.variables) || mutedKinds;
          return (
            <div className="flex flex-col gap-3">
              {(Object.keys(KINDS) as NoticeKind[]).map((kind) => (
                <CheckField
                  key={kind}
                  label={KINDS[kind][1]}
                  checked={!muted.includes(kind)}
                  onChange={() => save.mutate(toggled(muted, kind))}
                />
              ))}
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}
