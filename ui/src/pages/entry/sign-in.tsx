import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { useState } from "react";
import { api } from "@/api/client";
import { authQuery } from "@/api/queries";
import { Hint, TextField } from "@/components/fields";
import { Form } from "@/components/form";
import { Notice } from "@/components/notice";
import { Loaded, Loading } from "@/components/states";
import { EntryFrame } from "./frame";

export default function SignInPage() {
  const { next } = useSearch({ from: "/sign-in" });
  const linkToken = new URLSearchParams(location.hash.slice(1)).get("token");
  const auth = useQuery(authQuery());
  // A query, because it runs once however often the page renders, and the link works only once.
  const link = useQuery({
    queryKey: ["sign-in-link", linkToken],
    enabled: !!linkToken && auth.isSuccess,
    retry: false,
    staleTime: "static",
    async queryFn() {
      await api.POST("/api/auth/sign-in", { body: { linkToken } });
      location.replace(auth.data?.passwordSet ? "/" : "/welcome");
      return true;
    },
  });
  const newLink = (
    <>
      Run <code>holdco sign-in-link</code> on the server for a link that signs you in.
    </>
  );
  if (link.isEnabled && !link.error) return <Loading />;
  return (
    <EntryFrame title="Sign in to Holdco">
      <div className="flex flex-col gap-4">
        {link.error && <Notice tone="bad">{link.error.message}</Notice>}
        <Loaded query={auth}>
          {({ passwordSet }) =>
            passwordSet ? (
              <>
                <PasswordSignIn next={next} />
                <Hint>Forgot it? {newLink}</Hint>
              </>
            ) : (
              <p className="text-soft">
                No password is set yet. Open the link that the server printed when it started. {newLink}
              </p>
            )
          }
        </Loaded>
      </div>
    </EntryFrame>
  );
}

function PasswordSignIn({ next = "/" }: { next?: string }) {
  const [password, setPassword] = useState("");

  async function signIn() {
    await api.POST("/api/auth/sign-in", { body: { password } });
    // Anyone can write `next` into a link, so it may lead only to this site.
    const target = URL.canParse(next, location.href) ? new URL(next, location.href) : undefined;
    location.replace(target?.origin === location.origin ? target.href : "/");
  }

  return (
    <Form submit="Sign in" action={signIn}>
      <TextField
        label="Password"
        type="password"
        autoComplete="current-password"
        required
        autoFocus
        value={password}
        onChange={(event) => setPassword(event.target.value)}
      />
    </Form>
  );
}
