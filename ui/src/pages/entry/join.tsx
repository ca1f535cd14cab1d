import { useQuery } from "@tanstack/react-query";
import { api, reply } from "@/api/client";
import { TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { Notice } from "@/components/notice";
import { Loading } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { EntryFrame } from "./frame";

export default function JoinPage() {
  const token = new URLSearchParams(location.hash.slice(1)).get("token") ?? "";
  const { data: invitation, error } = useQuery({
    queryKey: ["invitation", token],
    staleTime: "static",
    queryFn: () => reply(api.POST("/api/auth/invitation", { body: { token } })),
  });
  const draft = useDraft({ name: null as string | null, email: invitation?.email ?? "", password: "" });

  async function join() {
    await api.POST("/api/auth/join", { body: { token, ...draft.values } });
    location.replace(`/${invitation?.issuePrefix}`);
  }

  if (!invitation) {
    return (
      <EntryFrame title="Join Holdco">{error ? <Notice tone="bad">{error.message}</Notice> : <Loading />}</EntryFrame>
    );
  }
  return (
    <EntryFrame
      title={`Join ${invitation.companyName}`}
      lead={`${invitation.invitedBy} has invited you, with the role of ${invitation.role}.`}
    >
      <Form submit="Join" action={join}>
        <TextField label="Your name" autoComplete="name" autoFocus {...draft.optional("name")} />
        <TextField
          label="Email"
          type="email"
          autoComplete="username"
          required
          readOnly={!!invitation.email}
          {...draft.text("email")}
        />
        <TextField
          label="Password"
          hint="Choose one of 8 characters or more. If you have an account on this server, give its password."
          type="password"
          autoComplete="new-password"
          required
          {...draft.text("password")}
        />
      </Form>
    </EntryFrame>
  );
}
