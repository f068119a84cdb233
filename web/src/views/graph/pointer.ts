// Clicks are found here, not by force-graph: it takes a tremor for a drag, and for most of a
// second after the view has moved it looks for nodes where they were.

const TREMOR_PIXELS = 5;
const DOUBLE_CLICK_MS = 350;

export type Gestures = { select: (id: string | null) => void; expand: (id: string) => void };

type Surface = { nodeAt: (x: number, y: number) => string | null; moved: () => void };

export function listen(element: HTMLElement, surface: Surface, gestures: Gestures) {
  let pressed: PointerEvent | undefined;
  let first = { id: "", time: -Infinity };

  function click({ offsetX, offsetY, timeStamp: time }: PointerEvent) {
    // The first click of two moves the view, so the second counts wherever it lands.
    if (time - first.time < DOUBLE_CLICK_MS) return gestures.expand(first.id);
    const id = surface.nodeAt(offsetX, offsetY);
    if (id) first = { id, time };
    gestures.select(id);
  }
  const options = { capture: true, passive: true };
  const on = (
    type: "pointerdown" | "pointermove" | "pointerup",
    hear: (event: PointerEvent) => void,
  ) => element.addEventListener(type, hear, options);

  element.addEventListener("wheel", surface.moved, options);
  on("pointerdown", (event) => (pressed = event.button === 0 ? event : undefined));
  on("pointermove", ({ x, y }) => {
    if (!pressed || Math.hypot(x - pressed.x, y - pressed.y) < TREMOR_PIXELS) return;
    pressed = undefined;
    surface.moved();
  });
  on("pointerup", (event) => {
    if (pressed) click(event);
    pressed = undefined;
  });
}
