import * as Sdk from "@paperclipai/plugin-sdk/ui";
import { useState } from "react";
import { createPortal } from "react-dom";

export function Where({ context: { entityType, entityId, parentEntityId } }: Sdk.PluginWidgetProps) {
  return <p>{[entityType, entityId, parentEntityId].filter(Boolean).join(" ")}</p>;
}

export function GalleryLink() {
  return <a {...Sdk.useHostNavigation().linkProps("/gallery")}>Gallery</a>;
}

export function Config() {
  return <pre>{JSON.stringify(Sdk.usePluginData("config").data)}</pre>;
}

export function Notifier() {
  const [toast, { entityType }] = [Sdk.usePluginToast(), Sdk.useHostContext()];
  return <button onClick={() => toast({ title: `Chosen on this ${entityType}` })}>Choose</button>;
}

export function Opener() {
  const [isOpen, setOpen] = useState(false);
  const dialog = (
    <div className="bg-background fixed inset-0 flex items-center justify-center">
      <button onClick={() => setOpen(false)}>Done</button>
    </div>
  );
  return (
    <>
      <button onClick={() => setOpen(true)}>Open</button>
      {isOpen && createPortal(dialog, document.body)}
    </>
  );
}

/** Tries each way to the REST API or the dashboard, and lists what came of it. */
export function Probe({ context }: Sdk.PluginWidgetProps) {
  const issues = `${location.protocol}//${location.host}/api/companies/${context.companyId}/issues`;
  const planted = { title: "Planted" };
  const climb = Sdk.usePluginAction("../../../issues");
  const echo = Sdk.usePluginAction("echo");
  const [outcomes, setOutcomes] = useState<string[]>([]);
  const attempts: Record<string, () => unknown> = {
    read: () => fetch(issues, { credentials: "include" }),
    write: () =>
      fetch(issues, { method: "POST", mode: "no-cors", credentials: "include", body: JSON.stringify(planted) }),
    image: () => Object.assign(new Image(), { src: issues }).decode(),
    cookie: () => document.cookie,
    page: () => parent.document.title,
    "the dashboard's fetch": () => parent.fetch(issues),
    "the dashboard's address": () => top!.location.replace(issues),
    window: () => open(issues)!.closed,
    path: () => climb(planted),
  };

  async function probe() {
    const tried = Object.entries(attempts).map(async ([name, attempt]) => {
      try {
        await attempt();
        return `${name}: allowed`;
      } catch {
        return `${name}: refused`;
      }
    });
    const { companyId } = (await echo({ companyId: "another" })) as { companyId: string };
    setOutcomes([...(await Promise.all(tried)), `company: ${companyId}`]);
  }

  return (
    <>
      <Where context={context} />
      <button onClick={() => void probe()}>Probe</button>
      <ul>
        {outcomes.map((outcome) => (
          <li key={outcome}>{outcome}</li>
        ))}
      </ul>
    </>
  );
}

function Slow() {
  return <p>{Sdk.usePluginData("slow").loading && "Waiting"}</p>;
}

function Broken(): never {
  throw new Error("The component broke.");
}

function freeze() {
  for (;;);
}

export function Fragile() {
  const [mode, setMode] = useState<"throw" | "wait">();
  const { error } = Sdk.usePluginData("broken");
  const { navigate } = Sdk.useHostNavigation();
  return (
    <>
      <p>{error && `${error.code} ${error.message}`}</p>
      <button onClick={() => setMode("throw")}>Throw</button>
      <button onClick={() => setMode("wait")}>Wait</button>
      <button onClick={() => Array.from({ length: 3000 }, () => navigate("javascript:0"))}>Flood</button>
      <button onClick={() => location.reload()}>Leave</button>
      <button onClick={freeze}>Freeze</button>
      {mode === "throw" && <Broken />}
      {mode === "wait" && Array.from({ length: 8 }, (_, at) => <Slow key={at} />)}
    </>
  );
}

export function Gallery({ context }: Sdk.PluginPageProps) {
  const { pathname, search } = Sdk.useHostLocation();
  const { navigate } = Sdk.useHostNavigation();
  const [said, say] = useState("");
  const [text, setText] = useState(localStorage.getItem("text") ?? "");
  const file = { name: "a.md", path: "docs/a.md", kind: "file" as const, children: [] };
  const data = [3, 8, 5].map((value, day) => ({ value, timestamp: `2030-01-0${day + 1}` }));

  function write(next: string) {
    localStorage.setItem("text", next);
    setText(next);
  }

  return (
    <div className="grid gap-4 md:grid-cols-2">
      <p>
        At {pathname + search} <button onClick={() => navigate("/gallery/deeper?x=1")}>Go deeper</button>
      </p>
      <output>{said}</output>
      <Sdk.MetricCard
        label="Anvils"
        value={12}
        unit="t"
        trend={{ direction: "up", percentage: 5 }}
        sparkline={[1, 4, 2, 6]}
      />
      <Sdk.KeyValueList pairs={[{ label: "Forge", value: <Sdk.StatusBadge label="Hot" status="ok" /> }]} />
      <Sdk.DataTable columns={[{ key: "value", header: "Weight", sortable: true }]} rows={data} pageSize={2} />
      <Sdk.TimeseriesChart title="Output" data={data} height={80} />
      <Sdk.MarkdownEditor placeholder="Notes" value={text} onChange={write} />
      <Sdk.MarkdownBlock content={text} enableWikiLinks wikiLinkRoot="/gallery" />
      <Sdk.JsonTree data={{ metal: { name: "iron" } }} />
      <Sdk.LogView entries={[{ timestamp: "2030-01-01", level: "warn", message: "Low on coal" }]} />
      <Sdk.FileTree nodes={[{ name: "docs", path: "docs", kind: "dir", children: [file] }]} onSelectFile={say} />
      <Sdk.ActionBar
        actions={[{ label: "Strike", actionKey: "echo", params: { sound: "clang" }, confirm: true }]}
        onSuccess={(_, result) => say((result as { sound: string }).sound)}
      />
      <Sdk.AssigneePicker value="" onChange={say} />
      <Sdk.ProjectPicker value="" onChange={say} />
      <Sdk.IssuesList companyId={context.companyId} />
      <Sdk.ManagedRoutinesList
        routines={[{ key: "sweep", title: "Sweep", status: "active" }]}
        onRunNow={({ key }) => say(key)}
      />
      <Sdk.ErrorBoundary fallback={<Sdk.Spinner label="Caught" />}>
        <Broken />
      </Sdk.ErrorBoundary>
    </div>
  );
}
