import { LocateFixed, Maximize2, Waypoints, ZoomIn, ZoomOut } from "lucide-preact";
import { useContext, useEffect, useRef } from "preact/hooks";
import { here, to, useParameters } from "../../address";
import { Palette, pick } from "../../colours";
import { IconButton } from "../../parts/Button";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { Sentence } from "../../parts/Sentence";
import { counted, spaced } from "../../words";
import { Canvas } from "./Canvas";
import { edgesAt, type Edge } from "./drawn";
import { Export } from "./Export";
import { select } from "./gestures";
import type { Scene } from "./scene";
import type { GraphState } from "./useGraph";

const MOST_NODES = 4000;

type Props = {
  scene: Scene;
  graph: GraphState;
  /** Whether the dialog has the scene now. */
  lent?: boolean;
  onEnlarge?: () => void;
};

/** The canvas, with its counts, its legend and its buttons. */
export function Stage({ scene, graph, lent, onEnlarge }: Props) {
  const stage = useRef<HTMLDivElement>(null);
  const id = useParameters().get("id");
  // In the narrow layout the list lies below, out of its sight.
  useEffect(() => void stage.current?.scrollIntoView({ block: "nearest" }), [id]);
  const { drawn, base, result, notes, limit } = graph;
  const memories = drawn.nodes.filter((node) => node.kind === "memory").length;
  const code = drawn.nodes.filter(({ kind }) => kind === "code" || kind === "indexed").length;
  const selectedEdges = id ? edgesAt(drawn, id) : [];
  const isEmpty = !drawn.nodes.some((node) => node.kind !== "self");
  return (
    <div class="stage" ref={stage}>
      {!lent && <Canvas scene={scene} />}
      {(base.error || isEmpty) && (
        <div class="cover">
          <Loaded read={base}>{() => <NothingToDraw asked={result.data !== undefined} />}</Loaded>
        </div>
      )}
      {base.data && !base.error && (
        <div class="counts" role="status">
          <strong>
            {counted(memories, "memory")} · {counted(drawn.edges.length, "connection")}
            {code > 0 && ` · ${counted(code, "code node")}`}
          </strong>
          {notes.map((note) => (
            <p>
              <Sentence text={note} />
            </p>
          ))}
          {base.data.summary.dropped_nodes > 0 && !result.data && limit < MOST_NODES && (
            <a href={here({ limit: limit * 2 })}>Draw twice as many</a>
          )}
        </div>
      )}
      <div class="tools" role="toolbar" aria-label="The view">
        <IconButton icon={ZoomIn} label="Zoom in" onClick={() => scene.camera.zoom(1.5)} />
        <IconButton icon={ZoomOut} label="Zoom out" onClick={() => scene.camera.zoom(1 / 1.5)} />
        <IconButton
          icon={LocateFixed}
          label="Reset view"
          onClick={() => {
            select(null);
            scene.reset();
          }}
        />
        {onEnlarge && <IconButton icon={Maximize2} label="Enlarge" onClick={onEnlarge} />}
        {onEnlarge && <Export scene={scene} graph={graph} />}
      </div>
      <Legend edges={selectedEdges.length ? selectedEdges : drawn.edges} />
    </div>
  );
}

function NothingToDraw({ asked }: { asked: boolean }) {
  return (
    <Empty icon={Waypoints} title="Nothing to draw">
      <p>{asked ? "The result has no nodes." : "No memory is in view."}</p>
      <a class="button" href={to("/memories")}>
        Go to the list of memories
      </a>
    </Empty>
  );
}

function Legend({ edges }: { edges: Edge[] }) {
  const { relations } = useContext(Palette);
  const commonest = [...Map.groupBy(edges, (edge) => edge.rel)].sort(
    (a, b) => b[1].length - a[1].length,
  );
  return (
    <ul class="legend wide-only" aria-label="Kinds of connection">
      {commonest.map(([rel, [edge]]) => (
        <li key={rel}>
          <span
            class={edge?.kind === "link" ? "line" : "line dashed"}
            style={{ color: pick(relations, rel) }}
          />
          {spaced(rel)}
        </li>
      ))}
    </ul>
  );
}
