// What the canvas is given, from the graph route or from a Cypher result.

import type { Schema } from "../../api/types";

export type Node = Pick<
  Schema["GraphNode"],
  "id" | "kind" | "type" | "label" | "degree" | "inactive"
> & {
  /** What tells it from others with the same label. */
  qualifier?: string;
};
export type Edge = Pick<Schema["GraphEdge"], "source" | "target" | "rel" | "kind">;
export type Drawn = { nodes: Node[]; edges: Edge[] };

export const NOTHING: Drawn = { nodes: [], edges: [] };

export const edgeKey = ({ source, rel, target }: Edge) => JSON.stringify([source, rel, target]);

export const isTyped = ({ rel }: Pick<Edge, "rel">) => rel !== "links_to";

/** All the nodes of several graphs, once each, and the edges that join them. */
export function united(graphs: Drawn[]): Drawn {
  const nodes = new Map(graphs.flatMap(({ nodes }) => nodes.map((node) => [node.id, node])));
  const edges = new Map(graphs.flatMap(({ edges }) => edges.map((edge) => [edgeKey(edge), edge])));
  return {
    nodes: [...nodes.values()],
    edges: [...edges.values()].filter(
      ({ source, target }) => nodes.has(source) && nodes.has(target),
    ),
  };
}

/**
 * `graph` with up to `most` more neighbours of `around`'s first node. That node's degree is then
 * of the whole store, as an expansion ignores the filters.
 */
export function widened(graph: Drawn, around: Drawn, most: number): Drawn {
  const drawn = new Set(graph.nodes.map(({ id }) => id));
  const more = around.nodes.slice(1).filter(({ id }) => !drawn.has(id));
  const nodes = [...around.nodes.slice(0, 1), ...more.slice(0, most)];
  return united([graph, { nodes, edges: around.edges }]);
}

export const edgesAt = ({ edges }: Drawn, id: string) =>
  edges.filter(({ source, target }) => source === id || target === id);

export const neighbours = (graph: Drawn, id: string) =>
  new Set(edgesAt(graph, id).map(({ source, target }) => (source === id ? target : source)));

type CypherNode = { node: string; label: string; properties: Record<string, unknown> };
type CypherEdge = { edge: string; source: string; target: string };

export const isNode = (value: object): value is CypherNode =>
  "node" in value && "properties" in value;
export const isEdge = (value: object): value is CypherEdge => "edge" in value && "source" in value;

/**
 * The nodes and edges anywhere in a result. An id, or an end of an edge, stands for its node
 * in `known`, which also gives the edges if the result has none.
 */
export function drawnFromRows(rows: unknown[], known: Drawn): Drawn {
  const byId = new Map(known.nodes.map((node) => [node.id, node]));
  const found: Drawn = { nodes: [], edges: [] };
  function visit(value: unknown) {
    if (typeof value === "string" && byId.has(value)) found.nodes.push(byId.get(value)!);
    if (typeof value !== "object" || value === null) return;
    if (isNode(value)) {
      found.nodes.push(byId.get(value.node) ?? nodeOf(value));
    } else if (isEdge(value)) {
      const { source, target, edge: rel } = value;
      found.edges.push({ source, target, rel, kind: "link" });
      visit([source, target]);
    } else {
      Object.values(value).forEach(visit);
    }
  }
  visit(rows);
  return united([{ ...found, edges: found.edges.length ? found.edges : known.edges }]);
}

function nodeOf({ node: id, label, properties }: CypherNode): Node {
  const isMemory = label === "Memory";
  return {
    id,
    kind: isMemory ? "memory" : "indexed",
    type: isMemory ? `${properties.type}`.toLowerCase() : "code",
    label: `${properties.title ?? id}`,
    degree: 0,
    inactive: [],
  };
}
