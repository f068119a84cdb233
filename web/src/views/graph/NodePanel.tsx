import { Expand, X } from "lucide-preact";
import { toMemory } from "../../address";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { TypeDot, TypeLabel } from "../../parts/Badge";
import { Button, IconButton } from "../../parts/Button";
import { Section } from "../../parts/Facts";
import { Loaded, type Read } from "../../parts/Loaded";
import { Markdown } from "../../parts/Markdown";
import { EditLink } from "../memories/Actions";
import { Relation } from "../memories/Connections";
import { MemoryFacts } from "../memories/Contents";
import { States } from "../memories/Standing";
import { edgesAt, neighbours, type Drawn, type Node } from "./drawn";
import { expand, select } from "./gestures";
import { NEIGHBOURS_AT_ONCE } from "./useGraph";

const EXPLAINED: Record<string, string> = {
  self: "You. It is joined to the preferences, goals and core memories of this store.",
  code: "A file that memories cite.",
  indexed: "Indexed source, which is read-only.",
};

export function NodePanel({ node, drawn }: { node: Node; drawn: Drawn }) {
  const { id, kind } = node;
  const hidden = node.degree - neighbours(drawn, id).size;
  const next = hidden > NEIGHBOURS_AT_ONCE ? `${NEIGHBOURS_AT_ONCE} of ${hidden}` : hidden;
  const byId = new Map(drawn.nodes.map((one) => [one.id, one]));
  const detail = useRead("/api/detail/{id}", { id }, { enabled: kind === "memory" });
  const edges = edgesAt(drawn, id);
  return (
    <aside class="stack node-panel" aria-label="Details" tabIndex={-1}>
      <div class="row top">
        <h2 class="grow" dir="auto">
          {node.label}
        </h2>
        <IconButton icon={X} label="Close the details" onClick={() => select(null)} />
      </div>
      {kind === "memory" && <code class="muted small id">{id}</code>}
      <div class="row wrap">
        {(kind === "memory" || kind === "indexed") && (
          <a class="button primary" href={toMemory(id)}>
            Open in Memories
          </a>
        )}
        {detail.data?.rendered && <EditLink of={detail.data.rendered} />}
        {kind !== "indexed" && (
          <Button icon={Expand} onClick={() => expand(id)}>
            Expand{hidden > 0 && ` (${next} more)`}
          </Button>
        )}
      </div>
      {kind === "memory" ? <Summary read={detail} /> : <p class="muted">{EXPLAINED[kind]}</p>}
      {edges.length > 0 && (
        <Section title={`Connections in view (${edges.length})`}>
          <ul class="neighbours">
            {edges.map(({ source, target, rel }) => {
              const other = byId.get(source === id ? target : source)!;
              return (
                <li>
                  <button onClick={() => select(other.id)}>
                    <Relation rel={rel} outward={source === id} />
                    <span>
                      <TypeDot type={other.type} /> {other.label}
                      {other.qualifier && <span class="muted"> ({other.qualifier})</span>}
                    </span>
                  </button>
                </li>
              );
            })}
          </ul>
        </Section>
      )}
    </aside>
  );
}

function Summary({ read }: { read: Read<Schema["Detail"]> }) {
  return (
    <Loaded read={read}>
      {({ memory, rendered }) =>
        rendered && (
          <>
            <div class="row wrap meta">
              <TypeLabel type={rendered.type} />
              <States memory={memory} />
            </div>
            <Markdown tree={rendered.tree} title={rendered.title} />
            {memory && <MemoryFacts memory={memory} form={rendered.form} />}
          </>
        )
      }
    </Loaded>
  );
}
