import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import clsx from "clsx";
import { Pencil, Plus } from "lucide-react";
import { api, withIds } from "@/api/client";
import { read } from "@/api/queries";
import type { Skill } from "@/api/types";
import { DeleteButton } from "@/components/action-button";
import { DialogButton } from "@/components/dialog";
import { Rows, Section } from "@/components/layout";
import { Loaded, None } from "@/components/states";
import { formatBytes } from "@/lib/format";
import { useCompany } from "@/shell/company";
import { FileDialog, writeFiles } from "./editing";
import { MAIN_FILE } from "./skills";

interface Props {
  skill: Skill;
  /** The file that is open. */
  path: string;
}

export function FileList({ skill, path: open }: Props) {
  const add = skill.source.kind !== "bundled" && (
    <DialogButton icon={Plus} label="New file" dialog={(close) => <FileDialog skill={skill} onClose={close} />} />
  );
  return (
    <Section title="Files" actions={add}>
      <Rows>
        {skill.files.map(({ path, byteSize }) => (
          <Link key={path} to="." search={{ file: path }} replace className={clsx("row", path === open && "bg-chosen")}>
            <span className="min-w-0 flex-1 wrap-anywhere">{path}</span>
            <span className="text-xs whitespace-nowrap text-soft">{formatBytes(byteSize)}</span>
          </Link>
        ))}
      </Rows>
    </Section>
  );
}

/** Shown as source, since rendered Markdown would hide some of what an agent reads. */
export function OpenFile({ skill, path }: Props) {
  const companyId = useCompany().id;
  const ids = withIds({ companyId, key: skill.name }, { path });
  const query = useQuery(
    read(["skill-file", ids], () => api.GET("/api/companies/{companyId}/skills/{key}/file", ids), ["skill"]),
  );
  const file = query.data;
  const actions = skill.source.kind !== "bundled" && (
    <>
      {file && !file.binary && (
        <DialogButton icon={Pencil} dialog={(close) => <FileDialog skill={skill} file={file} onClose={close} />}>
          Edit
        </DialogButton>
      )}
      {path !== MAIN_FILE && (
        <DeleteButton
          name={path}
          consequence="Agents lose the file from their next run on."
          action={() => writeFiles(companyId, skill, { [path]: null })}
        />
      )}
    </>
  );
  return (
    <Section title={path.split("/").pop() ?? path} actions={actions}>
      <Loaded query={query}>
        {({ binary, content }) =>
          binary ? <None>This file is not text.</None> : <pre className="code-block">{content}</pre>
        }
      </Loaded>
    </Section>
  );
}
