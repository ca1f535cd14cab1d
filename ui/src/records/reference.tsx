import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { goalsQuery, labelsQuery, projectsQuery } from "@/api/queries";
import { useCompany } from "@/shell/company";
import { IssueLink } from "./issue";
import { RunnerLink } from "./runner";

type Namer = (props: { id: string }) => ReactNode;

const nameIn = <Row extends { id: string }>(rows: Row[] | undefined, id: string, nameOf: (row: Row) => string) =>
  rows ? (rows.filter((row) => row.id === id).map(nameOf)[0] ?? "a deleted one") : "…";

const LabelName: Namer = ({ id }) => nameIn(useQuery(labelsQuery(useCompany().id)).data, id, ({ name }) => name);
const ProjectName: Namer = ({ id }) => nameIn(useQuery(projectsQuery(useCompany().id)).data, id, ({ name }) => name);
const GoalName: Namer = ({ id }) => nameIn(useQuery(goalsQuery(useCompany().id)).data, id, ({ title }) => title);

/** Naming each issue would take a call for each. */
const SomeIssue: Namer = ({ id }) => (
  <IssueLink issue={id} className="link">
    an issue
  </IssueLink>
);

/** How to show an id, by the name of the field that holds it. */
export const REFERENCES: Record<string, Namer> = {
  labelIds: LabelName,
  projectId: ProjectName,
  runnerId: RunnerLink,
  goalId: GoalName,
  goalIds: GoalName,
  issueId: SomeIssue,
  issueIds: SomeIssue,
  blockedByIssueIds: SomeIssue,
};
