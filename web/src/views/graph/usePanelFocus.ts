import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { select } from "./gestures";

/** Escape closes the panel. When it closes, or shows another node, the focus is not lost with it. */
export function usePanelFocus(selected: string | undefined) {
  useEffect(() => {
    function close(event: KeyboardEvent) {
      if (event.key !== "Escape" || event.isComposing || event.defaultPrevented) return;
      // A dialog and a search box with text in it have their own use for the key.
      if (!document.querySelector("dialog[open], [type=search]:focus:not(:placeholder-shown)")) {
        select(null);
      }
    }
    if (selected) addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, [selected]);

  const last = useRef(selected);
  useLayoutEffect(() => {
    const closed = last.current;
    last.current = selected;
    if (!closed || closed === selected) return;
    for (const next of [".node-panel", `.node-list [data-id="${CSS.escape(closed)}"]`, ".canvas"]) {
      if (document.activeElement !== document.body) return;
      document.querySelector<HTMLElement>(next)?.focus();
    }
  }, [selected]);
}
