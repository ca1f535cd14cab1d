import { useQuery } from "@tanstack/react-query";
import { Link2, UserPlus } from "lucide-react";
import { useState } from "react";
import { api, inCompany, reply, withIds } from "@/api/client";
import { readAll } from "@/api/queries";
import type { Member, Role } from "@/api/types";
import { useAction } from "@/api/use-action";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { DialogButton, FormDialog } from "@/components/dialog";
import { choicesOf, Hint, Select, SelectField, TextField } from "@/components/fields";
import { Rows, Section } from "@/components/layout";
import { LoadedRows } from "@/components/states";
import { ShownOnce } from "@/components/token-dialog";
import { humanize } from "@/lib/format";
import { useDraft } from "@/lib/use-draft";
import { Avatar } from "@/records/agent";
import { useCompany, useMe, useMembers } from "@/shell/company";

const RIGHTS: Record<Role, string> = {
  viewer: "A viewer reads.",
  member: "A member works on issues, and gives agents work.",
  admin: "An admin decides approvals and budgets, and sets up agents, which run commands on the server.",
  owner: "An owner can also make owners, and delete the company.",
};
const BELOW_OWNER = ["viewer", "member", "admin"];

export function People() {
  const { isBoard } = useMe();
  const invite = (
    <DialogButton icon={UserPlus} dialog={(close) => <Invite onClose={close} />}>
      Invite someone
    </DialogButton>
  );
  return (
    <>
      <Section title="People" actions={isBoard && invite}>
        <Rows>
          {useMembers().map((member) => (
            <MemberRow key={member.userId} member={member} />
          ))}
        </Rows>
        <Hint>{Object.values(RIGHTS).join(" ")}</Hint>
      </Section>
      {isBoard && <Invitations />}
    </>
  );
}

function MemberRow({ member: { userId, name, email, role, isInstanceOwner } }: { member: Member }) {
  const [company, me] = [useCompany(), useMe()];
  const route = "/api/companies/{companyId}/members/{userId}";
  const path = withIds({ companyId: company.id, userId });
  const setRole = useAction((role: Role) => api.PATCH(route, { ...path, body: { role } }));
  const isManaged = me.isBoard && !isInstanceOwner && (role !== "owner" || me.role === "owner");
  const consequence = "Open issues lose this assignee. Coming back takes a new invitation.";
  const leave = () =>
    api.POST("/api/companies/{companyId}/leave", inCompany(company.id)).then(() => location.assign("/"));
  return (
    <div className="row">
      <Avatar name={name} square />
      <span className="min-w-0 flex-1 truncate">
        <span className="font-medium">{name}</span> <span className="text-muted">{email}</span>
      </span>
      {isManaged ? (
        <Select
          aria-label={`Role of ${name}`}
          className="w-auto!"
          choices={choicesOf(me.role === "owner" ? Object.keys(RIGHTS) : BELOW_OWNER)}
          value={role}
          onChange={({ target }) => setRole.mutate(target.value as Role)}
        />
      ) : (
        <Badge>{humanize(role)}</Badge>
      )}
      {userId === me.userId && !isInstanceOwner && (
        <ActionButton
          needs="person"
          look="quiet"
          action={leave}
          confirm={{ title: `Leave ${company.name}?`, consequence, verb: "Leave" }}
        >
          Leave
        </ActionButton>
      )}
      {userId !== me.userId && isManaged && (
        <DeleteButton verb="Remove" name={name} consequence={consequence} action={() => api.DELETE(route, path)} />
      )}
    </div>
  );
}

function Invitations() {
  const company = useCompany().id;
  const invitations = readAll(
    ["invitations", company],
    (cursor) => api.GET("/api/companies/{companyId}/invitations", inCompany(company, { cursor })),
    ["invitation"],
  );
  return (
    <Section title="Open invitations">
      <LoadedRows query={useQuery(invitations)} none="None is open.">
        {({ id, email, role, expiresAt }) => (
          <div key={id} className="row">
            <Link2 className="text-muted" />
            <span className="flex-1 truncate font-medium">{email ?? "Whoever has the link"}</span>
            <span className="text-muted max-sm:hidden">Until {new Date(expiresAt).toLocaleDateString()}</span>
            <Badge>{humanize(role)}</Badge>
            <DeleteButton
              verb="Revoke"
              name="the invitation"
              consequence="Its link stops working."
              action={() => api.DELETE("/api/invitations/{invitationId}", withIds({ invitationId: id }))}
            />
          </div>
        )}
      </LoadedRows>
    </Section>
  );
}

function Invite({ onClose }: { onClose: () => void }) {
  const company = useCompany().id;
  const draft = useDraft<{ email: string | null; role: Role }>({ email: null, role: "member" });
  const [url, setUrl] = useState<string>();

  async function invite() {
    const request = { ...inCompany(company), body: draft.values };
    setUrl((await reply(api.POST("/api/companies/{companyId}/invitations", request))).url);
  }

  if (url) return <ShownOnce title="Send them this link" token={url} onClose={onClose} />;
  return (
    <FormDialog title="Invite someone" submit="Create link" action={invite} onSaved={() => {}} onClose={onClose}>
      <TextField
        label="Email"
        type="email"
        hint="Only this address can use the link. Left empty, anyone who has the link can, once."
        {...draft.optional("email")}
      />
      <SelectField
        label="Role"
        hint={RIGHTS[draft.values.role]}
        choices={choicesOf(BELOW_OWNER)}
        {...draft.text("role")}
      />
    </FormDialog>
  );
}
