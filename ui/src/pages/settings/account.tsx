import { useQuery } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { api } from "@/api/client";
import { authQuery } from "@/api/queries";
import { Button } from "@/components/button";
import { choicesOf, FieldRow, Hint, TextField } from "@/components/fields";
import { Section, Tabs } from "@/components/layout";
import { SettingsForm } from "@/components/settings-form";
import { Loaded } from "@/components/states";
import { THEMES, useTheme } from "@/lib/theme";
import { useDraft } from "@/lib/use-draft";
import { useSignOut } from "@/shell/commands";
import { useMe } from "@/shell/company";
import { PasswordForm } from "../entry/password-form";

export function Account() {
  const [theme, setTheme] = useTheme();
  const signOut = useSignOut();
  const me = useMe();
  const profile = useDraft({ name: me.name ?? "", email: me.email ?? "" });
  const save = () => api.PATCH("/api/account", { body: profile.edits });
  return (
    <>
      <SettingsForm title="You" draft={profile} save={save}>
        <FieldRow>
          <TextField label="Name" required {...profile.text("name")} />
          <TextField label="Email" type="email" hint="You sign in with it." {...profile.text("email")} />
        </FieldRow>
      </SettingsForm>
      <Section title="Theme">
        <Tabs label="Theme" tabs={choicesOf(THEMES)} value={theme} onChange={setTheme} />
      </Section>
      <Section title="Password">
        <div className="card p-4">
          <Loaded query={useQuery(authQuery())}>
            {({ passwordSet }) => <PasswordForm replacesOne={passwordSet} />}
          </Loaded>
        </div>
        <Hint>A new password signs you out everywhere else.</Hint>
      </Section>
      <Button icon={LogOut} onClick={signOut} className="self-start">
        Sign out
      </Button>
    </>
  );
}
