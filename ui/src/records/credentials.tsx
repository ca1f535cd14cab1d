import { KeyRound, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Credential } from "@/api/types";
import { DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { DialogButton } from "@/components/dialog";
import { Hint } from "@/components/fields";
import { Section } from "@/components/layout";
import { type Loadable, LoadedRows } from "@/components/states";
import { Ago } from "@/components/time";
import { TokenDialog } from "@/components/token-dialog";

interface Props {
  title: string;
  noun: string;
  purpose: string;
  query: Loadable<Credential[]>;
  create: (name: string) => Promise<{ token: string }>;
  revoke: (id: string) => Promise<unknown>;
  /** More fields for a new one. */
  fields?: ReactNode;
}

/** An agent's keys, or a person's tokens. */
export function Credentials({ title, noun, purpose, query, create, revoke, fields }: Props) {
  const add = (
    <DialogButton
      needs="person"
      icon={Plus}
      dialog={(close) => (
        <TokenDialog noun={noun} create={create} onClose={close}>
          {fields}
        </TokenDialog>
      )}
    >
      New {noun}
    </DialogButton>
  );
  return (
    <Section title={title} actions={add}>
      <LoadedRows query={query} none={`No ${noun}s yet.`}>
        {({ id, name, createdAt, expiresAt, revokedAt }) => (
          <div key={id} className="row">
            <KeyRound className="text-muted" />
            <span className="flex-1 truncate font-medium">{name}</span>
            {expiresAt && !revokedAt && <Badge>Until {new Date(expiresAt).toLocaleDateString()}</Badge>}
            <Ago time={createdAt} />
            {revokedAt ? (
              <Badge>Revoked</Badge>
            ) : (
              <DeleteButton
                needs="person"
                verb="Revoke"
                name={name}
                consequence={`Whatever uses this ${noun} is locked out at once.`}
                action={() => revoke(id)}
              />
            )}
          </div>
        )}
      </LoadedRows>
      <Hint>{purpose}</Hint>
    </Section>
  );
}
