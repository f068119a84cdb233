// The words around the graph, on the screen and in an exported view.

import { counted } from "../../words";
import { edgesAt, type Drawn } from "./drawn";

/** The legend has the commonest relations first, and with a selection only those that it has. */
export function captionOf(drawn: Drawn, selected: string | null, notes: string[]) {
  const memories = drawn.nodes.filter(({ kind }) => kind === "memory").length;
  const code = drawn.nodes.filter(({ kind }) => kind === "code" || kind === "indexed").length;
  const counts = [counted(memories, "memory"), counted(drawn.edges.length, "connection")];
  if (code) counts.push(counted(code, "code node"));
  const own = selected ? edgesAt(drawn, selected) : [];
  const legend = [...Map.groupBy(own.length ? own : drawn.edges, ({ rel }) => rel)]
    .sort((a, b) => b[1].length - a[1].length)
    .map(([rel, [edge]]) => ({ rel, dashed: edge?.kind !== "link" }));
  return { counts: counts.join(" · "), notes, legend };
}

export type Caption = ReturnType<typeof captionOf>;
