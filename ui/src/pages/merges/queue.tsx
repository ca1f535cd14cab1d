import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { api, inCompany, withIds } from "@/api/client";
import { readAll, readPages } from "@/api/queries";
import type { Project } from "@/api/types";
import { Section } from "@/components/layout";
import { LoadedRows, ShowMore } from "@/components/states";
import { Attempt } from "./attempt";
import { LandingFigures } from "./figures";

const FINISHED = "landed,pushed,checked,empty,conflict,check_failed,unusable,rejected,withdrawn,skipped";

/** A project's merge queue, how its work has fared, and its finished merges. */
export function Merges({ project: { id: projectId, companyId } }: { project: Project }) {
  const queue = useQuery(
    readAll(
      ["merge-queue", projectId],
      (cursor) => api.GET("/api/projects/{projectId}/merge-queue", withIds({ projectId }, { cursor })),
      ["merge"],
    ),
  );
  const filter = { projectId, status: FINISHED, limit: 30 };
  const history = useInfiniteQuery(
    readPages(
      ["merges", projectId],
      (cursor) => api.GET("/api/companies/{companyId}/merges", inCompany(companyId, { ...filter, cursor })),
      ["merge"],
    ),
  );
  return (
    <>
      <Section title="Merge queue">
        <LoadedRows query={queue} none="The queue is empty. Finished work is rebased, checked and landed in turn.">
          {(merge) => <Attempt key={merge.id} merge={merge} namesIssue />}
        </LoadedRows>
      </Section>
      <LandingFigures projectId={projectId} />
      <Section title="History">
        <LoadedRows query={history} none="No merge has finished yet.">
          {(merge) => <Attempt key={merge.id} merge={merge} namesIssue />}
        </LoadedRows>
        <ShowMore query={history} />
      </Section>
    </>
  );
}
