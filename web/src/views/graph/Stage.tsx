import { LocateFixed, Maximize2, Waypoints, ZoomIn, ZoomOut } from "lucide-preact";
import { useContext, useEffect, useRef } from "preact/hooks";
import { here, to, useParameters } from "../../address";
import { Palette, pick } from "../../colours";
import { IconButton } from "../../parts/Button";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { Sentence } from "../../parts/Sentence";
import { spaced } from "../../words";
import { Canvas } from "./Canvas";
import { captionOf, type Caption } from "./caption";
import { Export } from "./Export";
import { select } from "./gestures";
import type { Scene } from "./scene";
import { MOST_NODES, type GraphState } from "./useGraph";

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
  const caption = captionOf(drawn, id, notes);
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
          <strong>{caption.counts}</strong>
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
        {onEnlarge && <Export scene={scene} graph={graph} caption={caption} />}
      </div>
      <Legend legend={caption.legend} />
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

function Legend({ legend }: Pick<Caption, "legend">) {
  const { relations } = useContext(Palette);
  return (
    <ul class="legend wide-only" aria-label="Kinds of connection">
      {legend.map(({ rel, dashed }) => (
        <li key={rel}>
          <span class={dashed ? "line dashed" : "line"} style={{ color: pick(relations, rel) }} />
          {spaced(rel)}
        </li>
      ))}
    </ul>
  );
}
