import { useQuery } from "@tanstack/react-query";
import { api, inCompany, reply, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Destination } from "@/api/types";
import { FormDialog } from "@/components/dialog";
import { CheckField, choicesOf, FieldRow, Hint, SelectField, TextField } from "@/components/fields";
import { Picker } from "@/components/picker";
import { humanize } from "@/lib/format";
import { toggled } from "@/lib/lists";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";
import { KINDS } from "./destinations";

type Events = Destination["events"];

interface Props {
  destination?: Destination;
  onSecret?: (secret: string) => void;
  onClose: () => void;
}

export function DestinationDialog({ destination, onSecret, onClose }: Props) {
  const company = useCompany().id;
  const draft = useDraft({
    name: destination?.name ?? "",
    kind: destination?.kind ?? "slack",
    url: "",
    username: "",
    password: "",
    attention: destination?.attention ?? true,
    events: destination?.events ?? [],
    mailFrom: destination?.mailFrom ?? "",
    mailTo: destination?.mailTo.join(", ") ?? "",
  });
  const { name, kind, url, username, password, attention, events, mailFrom, mailTo } = draft.values;
  const { example, hint, signIn } = KINDS[kind];

  async function save() {
    const body = {
      name,
      kind,
      attention,
      events,
      url: url || undefined,
      ...(signIn && { username: username || undefined, password: password || undefined }),
      ...(kind === "email" && { mailFrom, mailTo: splitAddresses(mailTo) }),
    };
    if (destination) {
      return api.PATCH("/api/destinations/{destinationId}", { ...withIds({ destinationId: destination.id }), body });
    }
    const made = await reply(api.POST("/api/companies/{companyId}/destinations", { ...inCompany(company), body }));
    if (made.signingSecret) onSecret?.(made.signingSecret);
  }

  return (
    <FormDialog
      title={destination ? `Edit ${destination.name}` : "New destination"}
      submit="Save destination"
      action={save}
      onClose={onClose}
    >
      <FieldRow>
        <TextField label="Name" required {...draft.text("name")} />
        <SelectField
          label="Kind"
          disabled={!!destination}
          choices={Object.entries(KINDS).map(([value, { label }]) => ({ value, label }))}
          {...draft.text("kind")}
        />
      </FieldRow>
      <TextField
        label="URL"
        hint={destination ? "Leave it empty to keep it. A new one drops the saved user name and password." : hint}
        placeholder={example}
        required={!destination}
        spellCheck={false}
        {...draft.text("url")}
      />
      {signIn && (
        <FieldRow>
          <TextField label="User name" {...draft.text("username")} />
          <TextField
            label="Password"
            hint={signIn}
            type="password"
            autoComplete="new-password"
            {...draft.text("password")}
          />
        </FieldRow>
      )}
      {kind === "email" && (
        <>
          <TextField label="From" required {...draft.text("mailFrom")} />
          <TextField label="To" hint="Put commas between addresses." required {...draft.text("mailTo")} />
        </>
      )}
      <CheckField
        label="Everything that needs you"
        hint="Each new item on the home page."
        {...draft.flag("attention")}
      />
      <EventPicker events={events} onChange={(events) => draft.set({ events })} />
    </FormDialog>
  );
}

/** A comma in a quoted name, as in `"Doe, Ann" <ann@example.com>`, does not end the address. */
function splitAddresses(text: string) {
  return (text.match(/(?:"[^"]*"|[^,;])+/g) ?? []).map((address) => address.trim()).filter(Boolean);
}

function EventPicker({ events, onChange }: { events: Events; onChange: (events: Events) => void }) {
  const all = useQuery(read(["notification-events"], () => api.GET("/api/notification-events"), []));
  return (
    <div className="flex flex-col items-start gap-1">
      <Picker
        label="Events"
        multiple
        options={choicesOf(all.data ?? [])}
        chosen={events}
        onPick={(event) => onChange(toggled(events, event as Events[number]))}
      >
        Choose events
      </Picker>
      <Hint>{events.map(humanize).join(", ") || "No other events."}</Hint>
    </div>
  );
}
