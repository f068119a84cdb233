import { toMemory } from "../../address";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { State, TypeDot } from "../../parts/Badge";
import { Section } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { relationName } from "../../vocabulary";
import { counted } from "../../words";

type Graph = Schema["Graph"];
type Node = Schema["GraphNode"];

/** It is read apart, as in a large store it takes longer than all the rest of a memory. */
export function Evidence({ id }: { id: string }) {
  const read = useRead("/api/detail/{id}", { id, evidence: true });
  return <Loaded read={read}>{({ evidence }) => evidence && <Tree graph={evidence} />}</Loaded>;
}

/** What lies within two steps. Each node stands under one that leads to it. */
function Tree({ graph }: { graph: Graph }) {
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
            <span class="muted small">{relationName(edge.rel, edge.target === node.id)}</span>{" "}
            {node.kind === "memory" ? (
              <a href={toMemory(node.id)}>{node.label}</a>
            ) : (
              <code>{node.label}</code>
            )}{" "}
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
