import { useQuery } from "@tanstack/react-query";
import { Navigate } from "@tanstack/react-router";
import { useState } from "react";
import { authQuery, companiesQuery } from "@/api/queries";
import { Loaded } from "@/components/states";
import { EntryFrame } from "./frame";
import { NewCompany } from "./new-company";
import { PasswordForm } from "./password-form";

export default function WelcomePage() {
  const auth = useQuery(authQuery());
  return (
    <Loaded query={useQuery(companiesQuery())}>
      {(companies) => (
        <Loaded query={auth}>
          {({ passwordSet, user }) => (
            <Steps passwordSet={passwordSet} hasCompany={companies.length > 0} mayFound={!!user?.isInstanceOwner} />
          )}
        </Loaded>
      )}
    </Loaded>
  );
}

interface Props {
  passwordSet: boolean;
  hasCompany: boolean;
  mayFound: boolean;
}

function Steps({ passwordSet, hasCompany, mayFound }: Props) {
  // After `holdco demo` or a reset, a company is there already and only the password is missing.
  const [onlyNeedsPassword] = useState(hasCompany && !passwordSet);
  if (!passwordSet) {
    return (
      <EntryFrame title="Welcome to Holdco" lead="Choose the password that you will sign in with.">
        <PasswordForm />
      </EntryFrame>
    );
  }
  if (hasCompany && (onlyNeedsPassword || !mayFound)) return <Navigate to="/" replace />;
  if (mayFound) return <NewCompany canLeave={hasCompany} />;
  return <EntryFrame title="You are in no company">Ask an admin of one for an invitation.</EntryFrame>;
}
