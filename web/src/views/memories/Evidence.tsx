import { toMemory } from "../../address";
import type { Schema } from "../../api/types";
import { State, TypeDot } from "../../parts/Badge";
import { Section } from "../../parts/Facts";
import { counted, spaced } from "../../words";

type Graph = Schema["Graph"];
type Node = Schema["GraphNode"];

/** What lies within two steps, as a tree: each node stands under one that leads to it. */
export function Evidence({ graph }: { graph: Graph }) {
  const { nodes, summary } = graph;
  const root = nodes.find((node) => node.depth === 0);
  if (!root || nodes.length < 2) return null;
  const left = summary.dropped_nodes ? `, ${summary.dropped_nodes} more left out` : "";
  return (
    <Section
      title="Linked evidence"
      aside={
        <span class="muted small">
          {counted(nodes.length - 1, "node")} within two steps{left}
        </span>
      }
    >
      <Branches graph={graph} parent={root} />
    </Section>
  );
}

function Branches({ graph, parent }: { graph: Graph; parent: Node }) {
  const branches = graph.nodes.flatMap((node) => {
    const edge = node.depth === parent.depth! + 1 && wayTo(graph, node);
    return edge && [edge.source, edge.target].includes(parent.id) ? [{ node, edge }] : [];
  });
  if (!branches.length) return null;
  return (
    <ul class="evidence">
      {branches.map(({ node, edge }) => (
        <li key={node.id}>
          <div>
            <TypeDot type={node.type} />{" "}
            {node.kind === "memory" ? (
              <a href={toMemory(node.id)}>{node.label}</a>
            ) : (
              <code>{node.label}</code>
            )}{" "}
            <span class="muted small">
              {edge.target === node.id ? "→" : "←"} {spaced(edge.rel)}
            </span>{" "}
            {node.inactive.map((state) => (
              <State of={state} />
            ))}
          </div>
          <Branches graph={graph} parent={node} />
        </li>
      ))}
    </ul>
  );
}

/** An edge from one step nearer the root. A typed one says more than a plain link. */
function wayTo({ nodes, edges }: Graph, node: Node) {
  const nearer = nodes.filter((one) => one.depth === node.depth! - 1).map((one) => one.id);
  const ways = edges.filter(
    ({ source, target }) =>
      (source === node.id && nearer.includes(target)) ||
      (target === node.id && nearer.includes(source)),
  );
  return ways.find((edge) => edge.rel !== "links_to") ?? ways[0];
}
