import { useQuery } from "@tanstack/react-query";
import { KeyRound, Plus } from "lucide-react";
import { api, inCompany, withIds } from "@/api/client";
import { readAll } from "@/api/queries";
import type { ProviderAccount } from "@/api/types";
import { DeleteButton } from "@/components/action-button";
import { DialogButton, FormDialog } from "@/components/dialog";
import { Hint, labelledChoices, SelectField, TextField } from "@/components/fields";
import { Section } from "@/components/layout";
import { LoadedRows } from "@/components/states";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";

type Provider = ProviderAccount["provider"];

const PROVIDERS: Record<Provider, string> = { anthropic: "Anthropic", openai: "OpenAI", gemini: "Gemini" };

export function ProviderAccounts() {
  const company = useCompany().id;
  const accounts = useQuery(
    readAll(
      ["provider-accounts", company],
      (cursor) => api.GET("/api/companies/{companyId}/provider-accounts", inCompany(company, { cursor })),
      ["provider_account"],
    ),
  );
  return (
    <Section
      title="Provider accounts"
      actions={
        <DialogButton icon={Plus} dialog={(close) => <AccountDialog onClose={close} />}>
          Add a key
        </DialogButton>
      }
    >
      <LoadedRows query={accounts} none="No provider accounts. Agents use their own key or login.">
        {(account) => <AccountRow key={account.id} account={account} />}
      </LoadedRows>
      <Hint>
        Agents never see these keys. Holdco makes their model calls for them, and only those that their budgets can pay
        for. An agent with no key of its own uses its provider's account in place of a saved login, unless its settings
        say none.
      </Hint>
    </Section>
  );
}

function AccountRow({ account }: { account: ProviderAccount }) {
  const name = PROVIDERS[account.provider];
  return (
    <div className="row flex-wrap">
      <KeyRound className="text-muted" />
      <div className="min-w-0 flex-1 basis-48">
        <p className="truncate font-medium">{name}</p>
        <p className="truncate text-xs text-muted">{account.baseUrl ?? "The provider's own API"}</p>
      </div>
      <div className="ml-auto flex items-center gap-1">
        <DialogButton look="quiet" dialog={(close) => <AccountDialog account={account} onClose={close} />}>
          New key
        </DialogButton>
        <DeleteButton
          name={`the ${name} account`}
          consequence="Runs that use it fail, and their agents go back to a saved login if there is one."
          action={() =>
            api.DELETE("/api/provider-accounts/{providerAccountId}", withIds({ providerAccountId: account.id }))
          }
        />
      </div>
    </div>
  );
}

function AccountDialog({ account, onClose }: { account?: ProviderAccount; onClose: () => void }) {
  const company = useCompany().id;
  const draft = useDraft<{ provider: Provider; key: string; baseUrl: string | null }>({
    provider: account?.provider ?? "anthropic",
    key: "",
    baseUrl: account?.baseUrl ?? null,
  });
  const save = () =>
    api.POST("/api/companies/{companyId}/provider-accounts", { ...inCompany(company), body: draft.values });
  return (
    <FormDialog
      title={account ? `New key for ${PROVIDERS[account.provider]}` : "Add a provider's key"}
      submit="Save key"
      action={save}
      onClose={onClose}
    >
      {!account && (
        <SelectField
          label="Provider"
          hint="It replaces any key that the company has for this provider."
          choices={labelledChoices(PROVIDERS)}
          {...draft.text("provider")}
        />
      )}
      <TextField label="API key" type="password" autoComplete="off" required {...draft.text("key")} />
      <TextField label="Base URL" type="url" hint="Only for another host of this API." {...draft.optional("baseUrl")} />
    </FormDialog>
  );
}
