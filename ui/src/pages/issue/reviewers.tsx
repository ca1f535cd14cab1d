import { Eye, Undo2 } from "lucide-react";
import type { IssueDetail, IssueFields, Team } from "@/api/types";
import { Button } from "@/components/button";
import { useMay } from "@/components/rights";
import { idsOf, TeamPicker, useTeamNames } from "@/records/team";
import { Shown } from "../issues/pickers";

interface Props {
  issue: IssueDetail;
  onChange: (change: IssueFields) => void;
  className: string;
}

/** Starts from the project's reviewers, and gives the issue its own once they are changed. */
export function ReviewerPicker({ issue, onChange, className }: Props) {
  const ofProject = issue.project?.reviewers;
  const team = issue.reviewers ?? ofProject;
  const names = useTeamNames(team);
  // Anyone may put work under review. Only the board changes a rule that is in effect.
  const may = useMay(team ? "board" : "member");
  const change = (next: Team) => onChange({ reviewers: idsOf(next).length > 0 || ofProject ? next : null });
  return (
    <>
      <TeamPicker label="Require a review by" team={team} disabled={!may} onChange={change} className={className}>
        <Shown option={team ? { label: names || "No review" } : undefined} icon={<Eye />} blank="Reviewers" />
      </TeamPicker>
      {may && issue.reviewers && ofProject && (
        <Button icon={Undo2} label="Use the project's reviewers" onClick={() => onChange({ reviewers: null })} />
      )}
    </>
  );
}
