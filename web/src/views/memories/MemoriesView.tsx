import { ArrowLeft } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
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
  const isOpened = Boolean(id || adding);
  const split = useRef<HTMLDivElement>(null);
  const last = useRef<{ id: string | null }>();
  useLayoutEffect(() => {
    if (!isOpened && last.current) returnFocus(split.current!, last.current.id);
    last.current = isOpened ? { id } : undefined;
  }, [id, isOpened]);
  return (
    <div class={isOpened ? "split opened" : "split"} ref={split}>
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

/** Back in the list, the keyboard goes on from the memory that was open, or else from the top. */
function returnFocus(split: HTMLElement, id: string | null) {
  const rows = [...split.querySelectorAll<HTMLElement>(".finder [data-id]")];
  const top = split.querySelector<HTMLElement>('.finder [aria-pressed="true"]');
  (rows.find((row) => row.dataset.id === id) ?? top)?.focus();
}
