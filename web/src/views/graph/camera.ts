import type ForceGraph from "force-graph";
import { reducedMotion } from "../../appearance";
import type { Body, Link } from "./paint";

const GLIDE_MS = 400;
const CLOSEST_FIT = 2.4;
/** For the counts above and the legend below. */
const MARGIN_PIXELS = 130;

/** Keeps its subject in view, or with none the whole graph, until the user moves the view. */
export class Camera {
  following = true;
  private subject: Set<string> | null = null;

  constructor(private readonly graph: ForceGraph<Body, Link>) {}

  /** Closes in on a new subject. With none, it goes back unless the user has moved. */
  aim(subject: Set<string> | null) {
    this.subject = subject;
    this.following ||= subject !== null;
    this.frame(glide());
  }

  reset() {
    this.following = true;
    this.aim(null);
  }

  resize(width: number, height: number) {
    this.graph.width(width).height(height);
    this.frame();
  }

  zoom(factor: number) {
    this.following = false;
    this.graph.zoom(this.graph.zoom() * factor, glide() / 2);
  }

  pan(right: number, down: number) {
    this.following = false;
    const { x, y } = this.graph.centerAt();
    this.graph.centerAt(x + right / this.graph.zoom(), y + down / this.graph.zoom());
  }

  frame(milliseconds = 0) {
    const { graph, subject } = this;
    const box = this.following && graph.getGraphBbox((node) => subject?.has(node.id) ?? true);
    if (!box || ![...box.x, ...box.y].every(Number.isFinite)) return;
    const [[left, right], [top, bottom]] = [box.x, box.y];
    const across = (graph.width() * (subject ? 0.66 : 0.84)) / (right - left);
    const down = (graph.height() - MARGIN_PIXELS) / (bottom - top);
    graph.centerAt((left + right) / 2, (top + bottom) / 2, milliseconds);
    graph.zoom(Math.min(across, down, CLOSEST_FIT), milliseconds);
  }
}

const glide = () => (reducedMotion.value ? 0 : GLIDE_MS);
