// Where each node of the lineage stands, and how it reads.

import type { Schema } from "../../api/types";
import { NEUTRAL } from "../../colours";
import { ago, counted } from "../../words";

type Node = Schema["LineageNode"];

export const STAGES = [
  { name: "Sessions", types: ["session"] },
  { name: "Operations", types: ["tool_call"] },
  { name: "Evidence", types: ["evidence", "memory"] },
  { name: "Cases", types: ["test_case"] },
  { name: "Scripts", types: ["script"] },
  { name: "Runs", types: ["execution"] },
];

const ORIGINS = new Map([
  ["mcp-stdio", { name: "MCP over stdio", colour: "#6a6ff0" }],
  ["mcp-http", { name: "MCP over HTTP", colour: "#1f9fd4" }],
  ["hook", { name: "Hook", colour: "#e8892b" }],
  ["web", { name: "Web", colour: "#c9579b" }],
  ["editor", { name: "Editor", colour: "#9c6644" }],
  ["cli", { name: "Command line", colour: "#1aa6a0" }],
  ["ci", { name: "CI", colour: "#b39a0b" }],
]);

export const originOf = (origin: string | null) =>
  ORIGINS.get(origin ?? "") ?? { name: origin ?? "Unknown", colour: NEUTRAL };

export const depthOf = (node: Node) => STAGES.findIndex(({ types }) => types.includes(node.type));

/** The row of each node: level with what led to it, or else the next that is free. */
export function rowsOf({ nodes, edges }: Schema["Lineage"]) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const [leaving, arriving] = [
    Map.groupBy(edges, (e) => e.source),
    Map.groupBy(edges, (e) => e.target),
  ];
  const rows = new Map<string, number>();
  const free = STAGES.map(() => 0);

  function place(id: string, wish: number) {
    const node = byId.get(id);
    if (!node || rows.has(id)) return;
    const depth = depthOf(node);
    // An operation starts below all that the one before it touched.
    const row = Math.max(wish, ...(depth < 2 ? free.slice(depth, 3) : [free[depth]!]));
    rows.set(id, row);
    free[depth] = row + 1;
    for (const { target } of leaving.get(id) ?? []) place(target, row);
    // A run's edges point back from its script towards the evidence.
    for (const { source } of arriving.get(id) ?? []) {
      if (node.run && depthOf(byId.get(source)!) > 1) place(source, row);
    }
  }
  for (const node of nodes) place(node.id, 0);
  return rows;
}

/** The second line of a node. */
export function captionOf({ type, actor, count, time, run, store }: Node) {
  const when = time ? ago(time) : "";
  if (type === "session") return [actor, when].filter(Boolean).join(" · ");
  if (type === "tool_call") return `${counted(count ?? 0, "memory")} · ${when}`;
  if (type === "evidence") return `run by ${actor}`;
  if (type === "execution") return run?.fragile ? `fragile · ${when}` : when;
  const memory = store ? "personal memory" : "memory";
  return { memory, test_case: "checked by a run", script: "command" }[type];
}
