import { useState } from "react";
import { api, inCompany, reply } from "@/api/client";
import { CheckField, Hint } from "@/components/fields";
import { Form } from "@/components/form";
import { Section } from "@/components/layout";
import { download } from "@/lib/download";
import { useDraft } from "@/lib/use-draft";
import { useCompany } from "@/shell/company";
import { Warnings } from "./plan";
import { Review } from "./review";
import { EVERYTHING, type Source } from "./sending";
import { SourceForm } from "./source-form";

export function Packages() {
  const { id, name } = useCompany();
  const [source, setSource] = useState<Source>();
  return (
    <>
      <Section title="Export as a package">
        <ExportForm />
      </Section>
      <Section title={`Import into ${name}`}>
        {source ? (
          <Review source={source} companyId={id} onBack={() => setSource(undefined)} />
        ) : (
          <SourceForm onChosen={setSource} />
        )}
      </Section>
    </>
  );
}

function ExportForm() {
  const scope = inCompany(useCompany().id);
  const parts = useDraft(EVERYTHING);
  const [leftOut, setLeftOut] = useState<string[]>([]);

  async function save() {
    const body = { include: parts.values };
    const { rootPath, warnings } = await reply(
      api.POST("/api/companies/{companyId}/exports/preview", { ...scope, body }),
    );
    const zip = await reply(
      api.POST("/api/companies/{companyId}/exports/archive", { ...scope, body, parseAs: "blob" }),
    );
    download(`${rootPath}.zip`, zip);
    setLeftOut(warnings);
  }

  return (
    <Form submit="Download a zip" action={save}>
      <CheckField label="Goals and budgets" {...parts.flag("company")} />
      <CheckField label="Agents" hint="With their squads and the skills that they have." {...parts.flag("agents")} />
      <CheckField label="Projects" {...parts.flag("projects")} />
      <CheckField label="Issues and routines" hint="With comments, documents and files." {...parts.flag("issues")} />
      <CheckField label="All skills" {...parts.flag("skills")} />
      <Hint>Secrets stay here: the package has only their names. Holdco and Paperclip can both import it.</Hint>
      <Warnings warnings={leftOut} />
    </Form>
  );
}
