import { File as FileIcon, Paperclip } from "lucide-react";
import { useRef } from "react";
import { api, withIds } from "@/api/client";
import type { IssueDetail, IssueOverview } from "@/api/types";
import { useAction } from "@/api/use-action";
import { DeleteButton } from "@/components/action-button";
import { Button } from "@/components/button";
import { Rows, Section } from "@/components/layout";
import { formatBytes } from "@/lib/format";
import { useMe } from "@/shell/company";

/** SVG is left out, because it can hold script. */
const PREVIEWED = /^image\/(png|jpeg|gif|webp)$/;

export function Attachments({ attachments }: Pick<IssueOverview, "attachments">) {
  const { userId } = useMe();
  if (attachments.length === 0) return null;
  return (
    <Section title="Attachments">
      <Rows>
        {attachments.map(
          ({ id, originalFilename: name, contentType, byteSize, contentPath, downloadPath, createdByUserId }) => (
            <div key={id} className="flex items-center pr-1.5">
              <a href={downloadPath} download className="row min-w-0 flex-1">
                {PREVIEWED.test(contentType) ? (
                  <img src={contentPath} alt="" loading="lazy" className="size-10 rounded border object-cover" />
                ) : (
                  <FileIcon className="text-muted" />
                )}
                <span className="flex-1 truncate">{name}</span>
                <span className="text-muted">{formatBytes(byteSize)}</span>
              </a>
              <DeleteButton
                needs={createdByUserId === userId ? "member" : "board"}
                name={name}
                consequence="The file cannot be brought back."
                action={() => api.DELETE("/api/attachments/{attachmentId}", withIds({ attachmentId: id }))}
              />
            </div>
          ),
        )}
      </Rows>
    </Section>
  );
}

export function AttachButton({ issue }: { issue: IssueDetail }) {
  const chooser = useRef<HTMLInputElement>(null);
  const upload = useAction(async (files: File[]) => {
    for (const file of files) {
      const form = new FormData();
      form.set("file", file);
      await api.POST("/api/companies/{companyId}/issues/{issueId}/attachments", {
        ...withIds({ companyId: issue.companyId, issueId: issue.id }),
        body: form as never,
      });
    }
  });
  return (
    <>
      <Button look="quiet" icon={Paperclip} busy={upload.isPending} onClick={() => chooser.current?.click()}>
        Attach file
      </Button>
      <input
        ref={chooser}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          upload.mutate([...(target.files ?? [])]);
          // Otherwise choosing the same file again would be no change.
          target.value = "";
        }}
      />
    </>
  );
}
