import type { FileTreeNode, FileTreeProps } from "@paperclipai/plugin-sdk/ui";
import clsx from "clsx";
import { File, Folder, FolderOpen } from "lucide-react";
import { useState } from "react";
import { Badge } from "@/components/badge";
import { Button } from "@/components/button";
import { Notice } from "@/components/notice";
import { toggled } from "@/lib/lists";
import { Spinner, StatusBadge } from "./basics";

const TONES = { default: "", warning: "text-warn", error: "text-bad", muted: "text-muted" };

const filesOf = (node: FileTreeNode): string[] => (node.kind === "file" ? [node.path] : node.children.flatMap(filesOf));

export function FileTree({ nodes, loading, error, empty, ariaLabel = "Files", ...tree }: FileTreeProps) {
  const [ownExpanded, setOwnExpanded] = useState<string[]>([]);
  const expanded = new Set(tree.expandedPaths ?? ownExpanded);
  const checked = new Set(tree.checkedPaths);

  function choose({ kind, path }: FileTreeNode) {
    if (kind === "file") return tree.onSelectFile?.(path);
    setOwnExpanded(toggled(ownExpanded, path));
    tree.onToggleDir?.(path);
  }

  function item(node: FileTreeNode) {
    const { name, path, kind, action, children } = node;
    const isOpen = kind === "dir" ? expanded.has(path) : undefined;
    const Icon = kind === "file" ? File : isOpen ? FolderOpen : Folder;
    const badge = tree.fileBadges?.[path];
    const files = tree.showCheckboxes ? filesOf(node) : [];
    const isChecked = files.length > 0 && files.every((file) => checked.has(file));
    return (
      <li key={path}>
        <div
          className={clsx(
            "flex items-center gap-2 rounded-md px-2",
            path === tree.selectedFile ? "bg-chosen" : "hover:bg-hover",
          )}
        >
          {tree.showCheckboxes && (
            <input
              type="checkbox"
              aria-label={`Include ${name}`}
              checked={isChecked}
              ref={(box) => void (box && (box.indeterminate = !isChecked && files.some((file) => checked.has(file))))}
              onChange={() => tree.onToggleCheck?.(path, kind)}
            />
          )}
          <button
            type="button"
            aria-expanded={isOpen}
            aria-current={path === tree.selectedFile}
            onClick={() => choose(node)}
            className={clsx(
              "flex min-h-7 min-w-0 flex-1 items-center gap-2 text-left",
              TONES[tree.fileTones?.[path] ?? "default"],
            )}
          >
            <Icon className="text-muted" />
            <span className={tree.wrapLabels ? "wrap-anywhere" : "truncate"}>{name}</span>
          </button>
          {action && <Badge>{action}</Badge>}
          {badge && (
            <span title={badge.tooltip}>
              <StatusBadge {...badge} />
            </span>
          )}
        </div>
        {isOpen && <ul className="pl-4">{children.map(item)}</ul>}
      </li>
    );
  }

  if (loading) return <Spinner />;
  if (error) {
    return (
      <Notice tone="bad" action={error.retry && <Button onClick={error.retry}>Try again</Button>}>
        {error.message}
      </Notice>
    );
  }
  if (nodes.length > 0) return <ul aria-label={ariaLabel}>{nodes.map(item)}</ul>;
  return (
    <p className="text-muted">
      <span className="block font-medium">{empty?.title ?? "No files"}</span>
      {empty?.description}
    </p>
  );
}
