import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Download, Plus } from "lucide-react";
import { Badge } from "@/components/badge";
import { DialogButton } from "@/components/dialog";
import { Hint } from "@/components/fields";
import { LoadedRows } from "@/components/states";
import { plural } from "@/lib/format";
import { useAgents, useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { NewSkill } from "./editing";
import { ImportSkills } from "./import";
import { skillsQuery, SOURCES } from "./skills";

export default function SkillsPage() {
  const skills = useQuery(skillsQuery(useCompany().id));
  const agents = useAgents();
  const actions = (
    <>
      <DialogButton icon={Plus} dialog={(close) => <NewSkill onClose={close} />}>
        New skill
      </DialogButton>
      <DialogButton look="primary" icon={Download} dialog={(close) => <ImportSkills onClose={close} />}>
        Import
      </DialogButton>
    </>
  );
  return (
    <Page title="Skills" width="narrow" actions={actions}>
      <LoadedRows query={skills} none="No skills yet.">
        {({ name, description, source }) => (
          <Link key={name} from="/$company" to="/$company/skills/$skill" params={{ skill: name }} className="row">
            <div className="min-w-0 flex-1">
              <p className="truncate font-medium">{name}</p>
              <p className="line-clamp-2 text-xs wrap-anywhere text-muted">{description}</p>
            </div>
            <span className="text-xs whitespace-nowrap text-muted max-sm:hidden">
              {plural(agents.filter((agent) => agent.skills.includes(name)).length, "agent")}
            </span>
            <Badge>{SOURCES[source.kind]}</Badge>
          </Link>
        )}
      </LoadedRows>
      <Hint>
        A skill is a folder of know-how. An agent that has one reads its description on every run, and the rest only
        when the work calls for it.
      </Hint>
    </Page>
  );
}
