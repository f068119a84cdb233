import type { Schema } from "../../api/types";
import { Dot } from "../../parts/Badge";
import { Card } from "../../parts/Facts";
import { counted } from "../../words";
import { Lineage } from "./Lineage";
import { originOf } from "./stages";

export function LineageCard({ lineage }: { lineage: Schema["Lineage"] }) {
  const { nodes, summary, session } = lineage;
  if (!summary.events) return null;
  return (
    <Card title={session ? "Its lineage" : "The latest sessions"} aside={<Key nodes={nodes} />}>
      <Lineage lineage={lineage} />
      {summary.truncated && <Caps of={summary} />}
    </Card>
  );
}

function Caps({ of }: { of: Schema["LineageSummary"] }) {
  const dropped = Object.entries({
    "older session": of.dropped_sessions,
    operation: of.dropped_tool_nodes,
    "touched memory": of.dropped_memories,
  }).flatMap(([noun, count]) => (count ? counted(count, noun) : []));
  return (
    <p class="muted small caps">
      Not drawn: {dropped.join(", ") || counted(of.dropped_events, "event")}. The list has every
      session, and a session's turns have all its calls.
    </p>
  );
}

function Key({ nodes }: { nodes: Schema["LineageNode"][] }) {
  const origins = [...new Set(nodes.flatMap((node) => node.origin ?? []))].map(originOf);
  return (
    <ul class="row wrap origins" aria-label="Colours">
      {origins.map(({ name, colour }) => (
        <li>
          <Dot colour={colour} /> {name}
        </li>
      ))}
      {nodes.some((node) => node.proven) && (
        <li>
          <span class="glow" /> Proven by a run
        </li>
      )}
    </ul>
  );
}
