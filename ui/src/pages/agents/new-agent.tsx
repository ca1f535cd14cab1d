import { useNavigate } from "@tanstack/react-router";
import { useState } from "react";
import { queryClient } from "@/api/cache";
import { api, inCompany, reply } from "@/api/client";
import { directoryQuery } from "@/api/queries";
import { FormDialog } from "@/components/dialog";
import { DollarField } from "@/components/fields";
import { toCents } from "@/lib/format";
import { useDraft } from "@/lib/use-draft";
import { type Place, PlaceField } from "@/records/runner";
import { useAgents, useCompany } from "@/shell/company";
import { type Profile, ProfileFields } from "./profile-fields";
import { RuntimeFields, useNewRuntime } from "./runtime-fields";

export default function NewAgent({ onClose }: { onClose: () => void }) {
  const company = useCompany().id;
  const navigate = useNavigate({ from: "/$company" });
  const ceo = useAgents().find(({ role }) => role === "ceo");
  const profile = useDraft<Profile>({
    name: "",
    role: ceo ? "engineer" : "ceo",
    reportsTo: ceo?.id ?? null,
    title: null,
    capabilities: null,
    instructions: null,
  });
  const runtime = useNewRuntime();
  const [place, setPlace] = useState<Place>({ runnerId: null, runnerPool: null });
  const [budget, setBudget] = useState("");

  async function hire() {
    const body = { ...profile.values, ...runtime.values, ...place, budgetMonthlyCents: toCents(budget) };
    const { id } = await reply(api.POST("/api/companies/{companyId}/agents", { ...inCompany(company), body }));
    // The agent's page takes it from the company's list.
    await queryClient.refetchQueries(directoryQuery(company));
    await navigate({ to: "/$company/agents/$agent", params: { agent: id } });
  }

  return (
    <FormDialog wide title="Hire an agent" submit="Hire" action={hire} onClose={onClose}>
      <ProfileFields draft={profile} />
      <DollarField
        label="Monthly budget ($)"
        hint="Left empty, only the company's budget applies."
        value={budget}
        onChange={(event) => setBudget(event.target.value)}
      />
      <PlaceField value={place} onChange={setPlace} />
      <RuntimeFields value={runtime.values} onChange={runtime.set} />
    </FormDialog>
  );
}
