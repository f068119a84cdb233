import { ArrowLeft } from "lucide-preact";
import { here, useParameters } from "../../address";
import { useCanWrite } from "../../api/read";
import { Detail } from "./Detail";
import { Adding } from "./editor/Adding";
import { Finder } from "./Finder";
import { Welcome } from "./Welcome";

export function MemoriesView() {
  const parameters = useParameters();
  const id = parameters.get("id");
  const adding = useCanWrite() && parameters.get("pane") === "add";
  return (
    <div class={id || adding ? "split opened" : "split"}>
      <Finder />
      <div class="reader" key={adding || id}>
        <a class="back narrow-only" href={here({ id: null, pane: null })}>
          <ArrowLeft /> Back to the list
        </a>
        {adding ? <Adding /> : id ? <Detail id={id} /> : <Welcome />}
      </div>
    </div>
  );
}
