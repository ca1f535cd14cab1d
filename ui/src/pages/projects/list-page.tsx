import { useQuery } from "@tanstack/react-query";
import { Box, Plus } from "lucide-react";
import { goalsQuery, projectsQuery } from "@/api/queries";
import type { Project } from "@/api/types";
import { Badge } from "@/components/badge";
import { DialogButton } from "@/components/dialog";
import { Meter } from "@/components/meter";
import { LoadedRows } from "@/components/states";
import { ProjectLink } from "@/records/project";
import { useTeamNames } from "@/records/team";
import { useCompany } from "@/shell/company";
import { Page } from "@/shell/page";
import { ProjectDialog } from "../goals/dialogs";
import { LandingFigures } from "../merges/figures";
import { PlanButton } from "./plan-dialog";

export default function ProjectsPage() {
  const company = useCompany().id;
  const query = useQuery(projectsQuery(company));
  const goals = useQuery(goalsQuery(company)).data ?? [];
  const actions = (
    <>
      <DialogButton needs="member" icon={Plus} dialog={(close) => <ProjectDialog goals={goals} onClose={close} />}>
        Project
      </DialogButton>
      <PlanButton projects={query.data ?? []} />
    </>
  );
  return (
    <Page title="Projects" width="narrow" actions={actions}>
      <LoadedRows query={query} none="No projects yet. A project has a repository, workers and shared notes.">
        {(project) => <Row key={project.id} project={project} />}
      </LoadedRows>
      <LandingFigures />
    </Page>
  );
}

function Row({ project }: { project: Project }) {
  const workers = useTeamNames({ agentIds: project.workerAgentIds ?? [] });
  const { done, total } = project.progress;
  return (
    <ProjectLink id={project.id} className="row py-2.5">
      <Box className="text-muted" />
      <span className="min-w-0 flex-1">
        <span className="block truncate font-medium">{project.name}</span>
        <span className="block truncate text-muted">{workers || "No workers"}</span>
      </span>
      {project.archivedAt && <Badge>Archived</Badge>}
      <Meter label="Issues done" value={done} most={total} className="w-12 sm:w-28" />
      <span className="text-xs text-muted tabular-nums sm:w-16">
        {done} of {total}
      </span>
    </ProjectLink>
  );
}
