import { useContext, useEffect, useMemo, useState } from "preact/hooks";
import { here, useParameters } from "../../address";
import { reducedMotion, useTheme } from "../../appearance";
import { Palette } from "../../colours";
import { Dialog } from "../../parts/Dialog";
import { EditDialog } from "../memories/EditDialog";
import { CypherBox } from "./CypherBox";
import { neighbours } from "./drawn";
import { Types } from "./Filters";
import { expand, select } from "./gestures";
import { NodeList } from "./NodeList";
import { NodePanel } from "./NodePanel";
import { Scene } from "./scene";
import { Stage } from "./Stage";
import { useGraph } from "./useGraph";
import { usePanelFocus } from "./usePanelFocus";

export function GraphView() {
  const graph = useGraph();
  const { drawn } = graph;
  const id = useParameters().get("id");
  const selected = drawn.nodes.find((node) => node.id === id);
  const [enlarged, setEnlarged] = useState(false);
  const scene = useMemo(() => new Scene({ select, expand }), []);
  const [theme, palette, still] = [useTheme(), useContext(Palette), reducedMotion.use()];

  const lit = selected ? neighbours(drawn, selected.id).add(selected.id) : null;

  usePanelFocus(selected?.id);
  useEffect(() => () => scene.destroy(), []);
  useEffect(
    () => void (scene.camera.following = true),
    [here({ id: null, expand: null, pane: null }), enlarged],
  );
  useEffect(() => scene.show(drawn), [drawn]);
  useEffect(() => {
    scene.restyle({ theme, palette, selected: selected?.id ?? null, lit });
  }, [drawn, selected, theme, palette, still]);
  useEffect(() => scene.camera.aim(lit), [selected?.id, lit?.size]);

  const panel = selected && <NodePanel key={selected.id} node={selected} drawn={drawn} />;
  return (
    <div class="graph">
      <Types nodes={drawn.nodes} />
      <div class="graph-body">
        <NodeList nodes={drawn.nodes} selected={id} />
        <div class="graph-middle">
          <Stage scene={scene} graph={graph} lent={enlarged} onEnlarge={() => setEnlarged(true)} />
          <CypherBox result={graph.result} />
        </div>
        {!enlarged && panel}
      </div>
      <EditDialog />
      {enlarged && (
        <Dialog title="Graph" size="full" onClose={() => setEnlarged(false)}>
          <div class="graph-body">
            <Stage scene={scene} graph={graph} />
            {panel}
          </div>
        </Dialog>
      )}
    </div>
  );
}
