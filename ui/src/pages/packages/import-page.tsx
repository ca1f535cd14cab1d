import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link, Navigate, useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { authQuery } from "@/api/queries";
import { buttonClass } from "@/components/button";
import { EntryFrame } from "../entry/frame";
import { Review } from "./review";
import type { Source } from "./sending";
import { SourceForm } from "./source-form";

const route = getRouteApi("/import");

/** Founds a company from a package or a starter. */
export default function ImportPage() {
  const navigate = useNavigate();
  const { starter } = route.useSearch();
  const [source, setSource] = useState<Source | undefined>(starter ? { type: "starter", slug: starter } : undefined);
  const user = useQuery(authQuery()).data?.user;
  if (user && !user.isInstanceOwner) return <Navigate to="/welcome" replace />;
  const back = () => (starter ? void navigate({ to: "/welcome" }) : setSource(undefined));
  const cancel = (
    <Link to="/welcome" className={buttonClass("quiet")}>
      Cancel
    </Link>
  );
  return (
    <EntryFrame title="Import a company" lead="You see all that it would do before anything changes.">
      {source ? <Review source={source} onBack={back} /> : <SourceForm extras={cancel} onChosen={setSource} />}
    </EntryFrame>
  );
}
