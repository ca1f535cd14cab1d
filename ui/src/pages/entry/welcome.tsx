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
          {({ passwordSet }) => <Steps passwordSet={passwordSet} hasCompany={companies.length > 0} />}
        </Loaded>
      )}
    </Loaded>
  );
}

function Steps({ passwordSet, hasCompany }: { passwordSet: boolean; hasCompany: boolean }) {
  // After `holdco demo`, a company is there already and only the password is missing.
  const [onlyNeedsPassword] = useState(hasCompany && !passwordSet);
  if (passwordSet) return onlyNeedsPassword ? <Navigate to="/" replace /> : <NewCompany canLeave={hasCompany} />;
  return (
    <EntryFrame title="Welcome to Holdco" lead="You are the board. Choose the password that you will sign in with.">
      <PasswordForm />
    </EntryFrame>
  );
}
