import { useLayoutEffect, useRef } from "preact/hooks";
import type { Scene } from "./scene";

const STEP = 60;

/** Lends the scene a place. It can move from one to another, as into the dialog. */
export function Canvas({ scene }: { scene: Scene }) {
  const host = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const place = host.current!;
    place.append(scene.element);
    const observer = new ResizeObserver(() =>
      scene.camera.resize(place.clientWidth, place.clientHeight),
    );
    observer.observe(place);
    return () => observer.disconnect();
  }, [scene]);

  function steer(event: KeyboardEvent) {
    const move = {
      ArrowLeft: () => scene.camera.pan(-STEP, 0),
      ArrowRight: () => scene.camera.pan(STEP, 0),
      ArrowUp: () => scene.camera.pan(0, -STEP),
      ArrowDown: () => scene.camera.pan(0, STEP),
    }[event.key];
    if (move) event.preventDefault();
    move?.();
  }
  return (
    <div
      class="canvas"
      ref={host}
      role="img"
      tabIndex={0}
      aria-label="The graph. The arrow keys move it, and the list has its nodes."
      onKeyDown={steer}
    />
  );
}
