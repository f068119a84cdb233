import { useMemo, useState } from "preact/hooks";
import { here } from "../../address";
import type { Schema } from "../../api/types";
import { usePlaces } from "./places";
import { captionOf, depthOf, originOf, rowsOf, STAGES } from "./stages";

type Node = Schema["LineageNode"];

const ROW = 52;
const TOP = 12;
/** Across, the drawing counts a hundred units to a column, of which a node leaves this margin. */
const MARGIN = 9;

export function Lineage({ lineage }: { lineage: Schema["Lineage"] }) {
  const { nodes, edges } = lineage;
  const rows = useMemo(() => rowsOf(lineage), [lineage]);
  const [pointed, point] = useState<string>();
  const placeOf = usePlaces();
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const columns = Map.groupBy(nodes, depthOf);
  const height = Math.max(4, ...rows.values()) * ROW + ROW + TOP;
  const top = (node: Node) => TOP + rows.get(node.id)! * ROW;
  const origin = (node: Node) =>
    originOf(node.origin ?? byId.get(`session:${node.session}`)?.origin ?? null);
  const near = edges.filter(({ source, target }) => source === pointed || target === pointed);
  const lit = new Set(near.flatMap(({ source, target }) => [source, target]));

  function curve({ source, target }: Schema["LineageEdge"]) {
    const [left, right] = [byId.get(source)!, byId.get(target)!].sort(
      (a, b) => depthOf(a) - depthOf(b),
    ) as [Node, Node];
    const [x1, x2] = [depthOf(left) * 100 + 100 - MARGIN, depthOf(right) * 100 + MARGIN];
    const [y1, y2] = [top(left) + 21, top(right) + 21];
    // One that skips a column sags, to pass under the nodes that are in its way.
    const sag = depthOf(right) - depthOf(left) > 1 ? 26 : 0;
    const via = sag
      ? `${x1 + MARGIN},${y1} ${x1},${y1 + sag} ${x1 + 2 * MARGIN},${y1 + sag} H${x2 - 2 * MARGIN} C`
      : "";
    const bend = x2 - MARGIN;
    return `M${x1},${y1} C${via}${bend},${y1 + sag} ${bend},${y2} ${x2},${y2}`;
  }
  return (
    <div class="lineage-scroll" tabIndex={0} role="group" aria-label="Stages">
      <div class="lineage-frame">
        <ol class="stages" aria-hidden>
          {STAGES.map(({ name }, depth) => (
            <li>
              {name} <span class="muted">{columns.get(depth)?.length ?? 0}</span>
            </li>
          ))}
        </ol>
        <div class="lineage" style={{ height }}>
          {STAGES.map(({ name }, depth) => (
            <div
              class="stage-column"
              role="group"
              aria-label={name}
              style={{ "--depth": `${depth}` }}
            >
              {columns.get(depth)?.map((node) => (
                <a
                  key={node.id}
                  class={classesOf(node, lit.size > 0 && !lit.has(node.id))}
                  href={
                    node.memory
                      ? placeOf(node.store)?.addressOf(node.memory)
                      : here({ id: node.session })
                  }
                  title={node.title ?? node.label}
                  style={{ top: top(node), "--origin": origin(node).colour }}
                  onPointerEnter={() => point(node.id)}
                  onPointerLeave={() => point(undefined)}
                >
                  <span>
                    {node.live && <span class="dot" role="img" aria-label="Live" />}
                    {node.title ?? node.label}
                  </span>
                  <span class="muted">{captionOf(node)}</span>
                </a>
              ))}
            </div>
          ))}
          <svg
            viewBox={`0 0 ${STAGES.length * 100} ${height}`}
            preserveAspectRatio="none"
            aria-hidden
          >
            {edges.map((edge) => (
              <g
                class={near.length && !near.includes(edge) ? "dimmed" : ""}
                style={{ color: origin(byId.get(edge.source)!).colour }}
              >
                {edge.proven && <path class="halo" d={curve(edge)} />}
                <path class={edge.proven ? "proven" : edge.rel} d={curve(edge)} />
              </g>
            ))}
          </svg>
        </div>
      </div>
    </div>
  );
}

function classesOf({ type, proven, live, run }: Node, dimmed: boolean) {
  const rejected = type === "execution" && !run?.passed;
  const holds = Object.entries({ step: true, proven, live, rejected, dimmed });
  return holds.flatMap(([name, applies]) => (applies ? name : [])).join(" ");
}
