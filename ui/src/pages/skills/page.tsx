import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { RefreshCw } from "lucide-react";
import { toast } from "sonner";
import { api, reply, withIds } from "@/api/client";
import type { Skill } from "@/api/types";
import { ActionButton, DeleteButton } from "@/components/action-button";
import { Badge } from "@/components/badge";
import { Fact, Facts } from "@/components/layout";
import { Loaded, NotFound } from "@/components/states";
import { Ago } from "@/components/time";
import { useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { SkillAgents } from "./attaching";
import { FileList, OpenFile } from "./files";
import { MAIN_FILE, skillsQuery, SOURCES } from "./skills";

const route = getRouteApi("/$company/skills/$skill");

const DISCARD_EDITS = {
  title: "Discard the edits?",
  consequence: "This skill has been edited here. A refresh puts the files of its source in their place.",
  verb: "Discard and refresh",
};

export default function SkillPage() {
  const name = route.useParams().skill;
  const query = useQuery(skillsQuery(useCompany().id));
  const skill = query.data?.find((other) => other.name === name);
  return (
    <Page under="Skills" title={name} actions={skill && <Actions skill={skill} />}>
      <Loaded query={query}>{() => (skill ? <Details skill={skill} /> : <NotFound />)}</Loaded>
    </Page>
  );
}

function Actions({ skill }: { skill: Skill }) {
  const navigate = route.useNavigate();
  const ids = withIds({ companyId: useCompany().id, key: skill.name });
  const { kind } = skill.source;

  async function refresh() {
    const body = { discardEdits: skill.edited };
    const { outcome } = await reply(api.POST("/api/companies/{companyId}/skills/{key}/refresh", { ...ids, body }));
    toast.success(outcome === "updated" ? "Updated from its source" : "It is up to date");
  }

  async function remove() {
    await api.DELETE("/api/companies/{companyId}/skills/{key}", ids);
    await navigate({ to: "/$company/skills" });
  }

  return (
    <>
      {skill.edited && <Badge tone="warn">Edited here</Badge>}
      {(kind === "git" || kind === "folder") && (
        <ActionButton icon={RefreshCw} action={refresh} confirm={skill.edited ? DISCARD_EDITS : undefined}>
          Refresh
        </ActionButton>
      )}
      {kind !== "bundled" && (
        <DeleteButton name={skill.name} consequence="It is taken from every agent." action={remove} />
      )}
    </>
  );
}

function Details({ skill }: { skill: Skill }) {
  const { file } = route.useSearch();
  const path = skill.files.find((other) => other.path === file)?.path ?? MAIN_FILE;
  return (
    <div className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_18rem]">
      <div className="flex min-w-0 flex-col gap-6">
        <p className="text-base wrap-anywhere">{skill.description}</p>
        <OpenFile key={path} skill={skill} path={path} />
      </div>
      <div className="flex min-w-0 flex-col gap-6">
        <Origin skill={skill} />
        <FileList skill={skill} path={path} />
        <SkillAgents skill={skill} />
      </div>
    </div>
  );
}

function Origin({ skill: { source, contentHash, updatedAt } }: { skill: Skill }) {
  return (
    <Facts>
      <Fact name="Source">{source.kind === "git" ? source.url : SOURCES[source.kind]}</Fact>
      {"path" in source && source.path && <Fact name="Path">{source.path}</Fact>}
      {source.kind === "git" && (
        <>
          <Fact name="Follows">{source.ref ?? "The default branch"}</Fact>
          <Digest name="Commit" value={source.commit} />
        </>
      )}
      <Digest name="Hash" value={contentHash} />
      {updatedAt && (
        <Fact name="Changed">
          <Ago time={updatedAt} />
        </Fact>
      )}
    </Facts>
  );
}

function Digest({ name, value }: { name: string; value: string }) {
  return (
    <Fact name={name}>
      <code title={value} className="text-xs">
        {value.slice(0, 12)}
      </code>
    </Fact>
  );
}
