import { Download } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { call } from "../../api/client";
import { Button, IconButton } from "../../parts/Button";
import { complain, say } from "../../shell/Toast";
import type { Caption } from "./caption";
import { pictureOf } from "./picture";
import type { Scene } from "./scene";
import type { GraphState } from "./useGraph";

type Props = { scene: Scene; graph: GraphState; caption: Caption };

export function Export({ scene, graph: { layers }, caption }: Props) {
  const [open, setOpen] = useState(false);
  useEffect(() => {
    const close = () => setOpen(false);
    if (open) addEventListener("click", close);
    return () => removeEventListener("click", close);
  }, [open]);
  const view = async () => pictureOf(scene.shot(), caption);
  const whole = () => call("get", "/api/graph.svg", { ...layers, self: true });
  async function save(name: string, draw: () => Promise<Blob>) {
    say({ text: `Drawing ${name}…` });
    const href = URL.createObjectURL(await draw());
    Object.assign(document.createElement("a"), { href, download: name }).click();
    URL.revokeObjectURL(href);
    say({ text: `Exported ${name}` });
  }
  function escape(event: KeyboardEvent) {
    if (event.key !== "Escape" || !open) return;
    event.preventDefault();
    setOpen(false);
  }
  return (
    <div onKeyDown={escape}>
      <IconButton
        icon={Download}
        label="Export as SVG"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      />
      {open && (
        <div class="menu">
          <Button tone="quiet" onClick={() => save("gitmem-view.svg", view).catch(complain)}>
            This view as SVG
          </Button>
          <Button tone="quiet" onClick={() => save("gitmem-graph.svg", whole).catch(complain)}>
            The full graph as SVG
          </Button>
        </div>
      )}
    </div>
  );
}
