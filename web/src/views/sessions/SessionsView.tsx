import { Activity } from "lucide-preact";
import { here, useParameters } from "../../address";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { Dot } from "../../parts/Badge";
import { Empty } from "../../parts/Empty";
import { Card } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Notice } from "../../parts/Notice";
import { counted } from "../../words";
import { Lineage } from "./Lineage";
import { Metrics } from "./Metrics";
import { SessionPanel } from "./SessionPanel";
import { originOf } from "./stages";

export function SessionsView() {
  const id = useParameters().get("id");
  // An agent's reads change no file, so no event tells of them.
  const read = useRead("/api/sessions", { id }, { keep: true, everySeconds: 5 });
  return (
    <div class="page stack">
      <Loaded read={read}>
        {(lineage) => (
          <>
            <Metrics of={lineage.summary.metrics} />
            <Caps of={lineage.summary} />
            <div class="sessions">
              <Card title="Lineage" aside={<Key nodes={lineage.nodes} />}>
                {lineage.nodes.length ? <Lineage lineage={lineage} /> : <NoSessions />}
              </Card>
              {lineage.session && <SessionPanel session={lineage.session} />}
            </div>
          </>
        )}
      </Loaded>
      {id && read.error && <a href={here({ id: null })}>Show all sessions</a>}
    </div>
  );
}

function Caps({ of }: { of: Schema["LineageSummary"] }) {
  const dropped = Object.entries({
    "older session": of.dropped_sessions,
    operation: of.dropped_tool_nodes,
    "touched memory": of.dropped_memories,
  }).flatMap(([noun, count]) => (count ? counted(count, noun) : []));
  if (!of.truncated) return null;
  return (
    <Notice tone="info">
      Only the latest {counted(of.events, "event")} are drawn. Left out:{" "}
      {dropped.join(", ") || counted(of.dropped_events, "event")}. A session's turns list all its
      calls.
    </Notice>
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

const NoSessions = () => (
  <Empty icon={Activity} title="No sessions yet">
    <p>
      What agents read and write is traced here once one is connected: <code>gitmem connect</code>
    </p>
  </Empty>
);
