import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { api, reply } from "@/api/client";
import { authQuery } from "@/api/queries";
import { Hint, TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { Notice } from "@/components/notice";
import { Loading } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { EntryFrame } from "./frame";

export default function SignInPage() {
  const { next } = useSearch({ from: "/sign-in" });
  const linkToken = new URLSearchParams(location.hash.slice(1)).get("token");
  const auth = useQuery(authQuery());
  // A query, because it runs once however often the page renders, and the link works only once.
  const link = useQuery({
    queryKey: ["sign-in-link", linkToken],
    enabled: !!linkToken,
    retry: false,
    staleTime: "static",
    async queryFn() {
      const { passwordSet } = await reply(api.POST("/api/auth/sign-in", { body: { linkToken } }));
      location.replace(passwordSet ? "/" : "/welcome");
      return true;
    },
  });
  if (link.isEnabled && !link.error) return <Loading />;
  return (
    <EntryFrame title="Sign in to Holdco">
      <div className="flex flex-col gap-4">
        {link.error && <Notice tone="bad">{link.error.message}</Notice>}
        {auth.data?.passwordSet === false && (
          <p className="text-soft">
            The owner has no password yet. Open the link that the server printed when it started.
          </p>
        )}
        <PasswordSignIn next={next} />
        <Hint>
          Forgot it? <code>holdco person reset-password</code> on the server prints a link for a new one.
        </Hint>
      </div>
    </EntryFrame>
  );
}

function PasswordSignIn({ next = "/" }: { next?: string }) {
  const draft = useDraft({ email: null as string | null, password: "" });

  async function signIn() {
    await api.POST("/api/auth/sign-in", { body: draft.values });
    // Anyone can write `next` into a link, so it may lead only to this site.
    const target = URL.canParse(next, location.href) ? new URL(next, location.href) : undefined;
    location.replace(target?.origin === location.origin ? target.href : "/");
  }

  return (
    <Form submit="Sign in" action={signIn}>
      <TextField
        label="Email"
        hint="The server's owner can leave it empty."
        type="email"
        autoComplete="username"
        autoFocus
        {...draft.optional("email")}
      />
      <TextField
        label="Password"
        type="password"
        autoComplete="current-password"
        required
        {...draft.text("password")}
      />
    </Form>
  );
}
