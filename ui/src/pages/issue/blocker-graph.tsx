import clsx from "clsx";
import type { BlockerGraph as Graph } from "@/api/types";
import { centreSideways } from "@/lib/centre";
import { IssueLink, IssueStatusIcon } from "@/records/issue";

const NODE = { width: 150, height: 48 };
const GAP = { x: 30, y: 10 };

/** The issues that this one waits for, and those that wait for it. Work flows from left to right. */
export function BlockerGraph({ graph, currentId }: { graph: Graph; currentId: string }) {
  const places = layOut(graph);
  const corners = [...places.values()];
  const size = {
    width: Math.max(...corners.map(({ left }) => left)) + NODE.width,
    height: Math.max(...corners.map(({ top }) => top)) + NODE.height,
  };
  return (
    <div
      role="group"
      aria-label="Order of work, from left to right"
      data-scrolls
      className="max-h-96 overflow-auto bg-sunken p-3"
    >
      <div className="relative" style={size}>
        <svg aria-hidden {...size} className="absolute fill-none stroke-muted">
          {graph.edges.map(({ blockerId, issueId }) => {
            const [from, to] = [places.get(blockerId), places.get(issueId)];
            return from && to && <path key={blockerId + issueId} d={arrow(from, to)} />;
          })}
        </svg>
        {graph.nodes.map(({ id, identifier, title, status }) => (
          <div
            key={id}
            ref={id === currentId ? centreSideways : undefined}
            title={title}
            className="absolute"
            style={{ ...NODE, ...places.get(id) }}
          >
            <IssueLink
              issue={identifier}
              className={clsx(
                "card flex h-full flex-col justify-center px-2.5 text-xs hover:bg-hover",
                id === currentId && "border-accent",
              )}
            >
              <span className="flex items-center gap-1.5 text-muted">
                <IssueStatusIcon status={status} /> {identifier}
              </span>
              <span className="truncate">{title}</span>
            </IssueLink>
          </div>
        ))}
      </div>
    </div>
  );
}

interface Place {
  left: number;
  top: number;
}

/** Puts each issue one column after its furthest blocker. The server allows no cycles. */
function layOut({ nodes, edges }: Graph) {
  const blockers = Map.groupBy(edges, ({ issueId }) => issueId);
  const columns = new Map<string, number>();
  const columnOf = (id: string): number => {
    const column =
      columns.get(id) ?? Math.max(0, ...(blockers.get(id) ?? []).map(({ blockerId }) => columnOf(blockerId) + 1));
    columns.set(id, column);
    return column;
  };
  const places = new Map<string, Place>();
  for (const [column, members] of Map.groupBy(nodes, ({ id }) => columnOf(id))) {
    members.forEach(({ id }, row) =>
      places.set(id, { left: column * (NODE.width + GAP.x), top: row * (NODE.height + GAP.y) }),
    );
  }
  return places;
}

function arrow(from: Place, to: Place) {
  const [x1, y1] = [from.left + NODE.width, from.top + NODE.height / 2];
  const [x2, y2] = [to.left - 2, to.top + NODE.height / 2];
  const bend = x2 - GAP.x / 2;
  return `M${x1} ${y1}H${x2 - GAP.x + 2}C${bend} ${y1} ${bend} ${y2} ${x2} ${y2}m-4 -4l4 4l-4 4`;
}
