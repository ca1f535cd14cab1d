import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { toast } from "sonner";
import { api, inCompany, reply, withIds } from "@/api/client";
import { secretsQuery } from "@/api/queries";
import { ActionButton } from "@/components/action-button";
import { buttonClass } from "@/components/button";
import { DialogButton } from "@/components/dialog";
import { useCompany } from "@/shell/company";
import { SecretDialog } from "../settings/secrets";

export function MissingSecret({ id }: { id: string }) {
  const secret = useQuery(secretsQuery(useCompany().id)).data?.find((secret) => secret.id === id);
  const disable = () =>
    api.PATCH("/api/secrets/{secretId}", { ...withIds({ secretId: id }), body: { status: "disabled" } });
  if (!secret) return null;
  return (
    <>
      <ActionButton look="quiet" action={disable}>
        Go without
      </ActionButton>
      <DialogButton data-row dialog={(close) => <SecretDialog secret={secret} onClose={close} />}>
        Give a value
      </DialogButton>
    </>
  );
}

export function StartImport() {
  const scope = inCompany(useCompany().id);
  async function start() {
    const { warnings } = await reply(api.POST("/api/companies/{companyId}/imports/start", scope));
    for (const warning of warnings) toast.warning(warning);
  }
  return (
    <>
      <Link from="/$company" to="/$company/agents" className={buttonClass("quiet")}>
        See the agents
      </Link>
      <ActionButton look="primary" data-row action={start}>
        Start them
      </ActionButton>
    </>
  );
}
