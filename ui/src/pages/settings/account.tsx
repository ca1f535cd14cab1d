import { useQuery } from "@tanstack/react-query";
import { LogOut } from "lucide-react";
import { authQuery } from "@/api/queries";
import { Button } from "@/components/button";
import { choicesOf, Hint } from "@/components/fields";
import { Section, Tabs } from "@/components/layout";
import { Loaded } from "@/components/states";
import { THEMES, useTheme } from "@/lib/theme";
import { useSignOut } from "@/shell/commands";
import { PasswordForm } from "../entry/password-form";

export function Account() {
  const [theme, setTheme] = useTheme();
  const signOut = useSignOut();
  return (
    <>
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
