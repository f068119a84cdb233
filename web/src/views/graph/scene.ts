// The one place that knows force-graph. A node keeps its place for as long as the scene lives.

import { forceCollide, forceX, forceY } from "d3-force-3d";
import ForceGraph from "force-graph";
import { reducedMotion } from "../../appearance";
import { NO_COLOURS } from "../../colours";
import { edgeKey, edgesAt, type Drawn } from "./drawn";
import { linkColour, outline, paintLabels, paintNode, radiusOf, touches } from "./paint";
import type { Body, Link, Look } from "./paint";

/** Above this many edges, only those of the selected node carry particles and arrows. */
const FEW_EDGES = 300;
const DOUBLE_CLICK_MS = 350;
const GLIDE_MS = 400;
const CLOSEST_FIT = 2.4;

export type Gestures = { select: (id: string | null) => void; expand: (id: string) => void };

export class Scene {
  readonly element = document.createElement("div");
  private readonly graph = new ForceGraph<Body, Link>(this.element);
  private readonly bodies = new Map<string, Body>();
  private look: Look = {
    theme: "light",
    palette: NO_COLOURS,
    selected: null,
    hovered: null,
    lit: null,
  };
  private nodes: Body[] = [];
  private links: Link[] = [];
  private shape = "";
  /** What is lit, or else all, is kept in view until the user moves the view. */
  private framing = true;

  constructor(gestures: Gestures) {
    // The first click of two moves the view, so the second counts wherever it lands.
    let first = { id: "", time: -Infinity };
    const click = (id: string | null, { timeStamp: time }: MouseEvent) => {
      if (time - first.time < DOUBLE_CLICK_MS) return gestures.expand(first.id);
      if (id) first = { id, time };
      gestures.select(id);
    };
    this.graph
      .nodeVal((node) => radiusOf(node) ** 2)
      .nodeRelSize(1)
      .nodeCanvasObject((node, pen, scale) => paintNode(this.look, node, pen, scale))
      .nodePointerAreaPaint((node, colour, pen, scale) => {
        outline(node, pen, 4 / scale);
        pen.fillStyle = colour;
        pen.fill();
      })
      .linkPointerAreaPaint(() => {})
      .linkLineDash((link) => (link.kind === "link" ? null : [2, 2]))
      .linkDirectionalArrowRelPos(1)
      .linkDirectionalParticleWidth(3.5)
      .linkDirectionalParticleSpeed(0.005)
      .linkDirectionalParticleOffset(() => Math.random())
      .onRenderFramePost((pen, scale) => paintLabels(this.look, this.nodes, this.links, pen, scale))
      .minZoom(0.1)
      .maxZoom(10)
      .d3AlphaDecay(0.04)
      .d3Force("center", null)
      .d3Force(
        "x",
        forceX().strength((node: Body) => (node.degree ? 0.04 : 0.07)),
      )
      .d3Force(
        "y",
        forceY().strength((node: Body) => (node.degree ? 0.075 : 0.13)),
      )
      .d3Force(
        "collide",
        forceCollide((node: Body) => radiusOf(node) + 4),
      )
      .onEngineTick(() => this.framing && this.frame(0))
      .onEngineStop(() => this.framing && this.frame(0))
      .onNodeHover((node) => this.restyle({ hovered: node?.id ?? null }))
      .onNodeDragEnd((node) => Object.assign(node, { fx: node.x, fy: node.y }))
      .onBackgroundClick((event) => click(null, event))
      .onNodeClick(({ id }, event) => click(id, event));
    this.graph.d3Force("charge")?.strength(-230).theta(1.1);
    this.graph.d3Force("link")?.distance(56);
    void document.fonts.ready.then(() => this.restyle({}));
    const listening = { capture: true, passive: true };
    this.element.addEventListener("wheel", () => (this.framing = false), listening);
    this.element.addEventListener(
      "pointermove",
      ({ buttons }) => (this.framing &&= !buttons),
      listening,
    );
  }

  /** An edit that adds and removes nothing moves nothing. */
  show(drawn: Drawn) {
    const unplaced = drawn.nodes.filter(({ id }) => !this.bodies.has(id));
    const starts = unplaced.map(({ id }, index) => this.startOf(id, drawn, index));
    unplaced.forEach((node, index) => this.bodies.set(node.id, { ...node, ...starts[index] }));
    const nodes = drawn.nodes.map((node) => Object.assign(this.bodies.get(node.id)!, node));
    this.nodes = nodes.toSorted((a, b) => b.degree - a.degree);
    const shape = [...nodes.map(({ id }) => id), ...drawn.edges.map(edgeKey)].sort().join();
    if (shape !== this.shape) {
      this.shape = shape;
      const body = (id: string) => this.bodies.get(id)!;
      this.links = drawn.edges.map((edge) => ({
        ...edge,
        source: body(edge.source),
        target: body(edge.target),
      }));
      this.lay(unplaced.length > nodes.length / 2);
    }
    this.restyle({});
  }

  restyle(changes: Partial<Look>) {
    const look = (this.look = { ...this.look, ...changes });
    const stressed = (link: Link) => touches(link, look.selected);
    const directed = (link: Link) =>
      link.kind !== "similar" && (look.lit ? stressed(link) : this.links.length <= FEW_EDGES);
    this.graph
      .linkColor((link) => linkColour(look, link))
      .linkWidth((link) => (stressed(link) ? 2 : this.links.length > FEW_EDGES ? 0.5 : 1.2))
      .linkDirectionalArrowLength((link) => (directed(link) ? 5 : 0));
    // Setting the particles starts them again, which a passing pointer should not.
    if ("hovered" in changes) return;
    const busiest = new Set(look.lit ? [] : this.links.slice(0, FEW_EDGES / 3));
    const carries = (link: Link) =>
      !reducedMotion.value && link.kind === "link" && (directed(link) || busiest.has(link));
    this.graph.linkDirectionalParticles((link) => Number(carries(link)));
  }

  resize(width: number, height: number) {
    this.graph.width(width).height(height);
    if (this.framing) this.frame(0);
  }

  /** Closes in on a new selection. Once there is none, it goes back unless the user has moved. */
  follow() {
    this.framing ||= this.look.lit !== null;
    if (this.framing) this.frame(glide());
  }

  zoom(factor: number) {
    this.framing = false;
    this.graph.zoom(this.graph.zoom() * factor, glide() / 2);
  }

  pan(right: number, down: number) {
    this.framing = false;
    const { x, y } = this.graph.centerAt();
    this.graph.centerAt(x + right / this.graph.zoom(), y + down / this.graph.zoom());
  }

  /** Shows all of it again, and lets go of the nodes that were dragged. */
  reset() {
    const pinned = this.nodes.filter((node) => node.fx !== undefined);
    for (const node of pinned) node.fx = node.fy = undefined;
    this.framing = true;
    if (pinned.length) this.lay(false);
    else this.frame(glide());
  }

  keepInView() {
    this.framing = true;
  }

  /** The nodes, in pixels at a zoom at which their labels have room. */
  placed() {
    const zoom = Math.max(this.graph.zoom(), 2);
    return this.nodes.map(({ id, kind, type, label, x = 0, y = 0 }) => ({
      id,
      kind,
      type,
      label,
      x: x * zoom,
      y: y * zoom,
    }));
  }

  destroy() {
    this.graph._destructor();
  }

  /** With reduced motion all the steps are taken before the first frame. */
  private lay(afresh: boolean) {
    const still = reducedMotion.value;
    this.graph
      .warmupTicks(still ? 120 : afresh ? 40 : 0)
      .cooldownTicks(still ? 0 : 100)
      .graphData({ nodes: [...this.nodes], links: this.links });
  }

  private frame(milliseconds: number) {
    const box = this.graph.getGraphBbox((node) => this.look.lit?.has(node.id) ?? true);
    if (!box || ![...box.x, ...box.y].every(Number.isFinite)) return;
    const [[left, right], [top, bottom]] = [box.x, box.y];
    const room = {
      width: this.graph.width() * (this.look.lit ? 0.66 : 0.84),
      height: this.graph.height() - 110,
    };
    const zoom = Math.min(room.width / (right - left), room.height / (bottom - top), CLOSEST_FIT);
    this.graph
      .centerAt((left + right) / 2, (top + bottom) / 2, milliseconds)
      .zoom(zoom, milliseconds);
  }

  /** A new node starts beside one that it is joined to. */
  private startOf(id: string, drawn: Drawn, turn: number) {
    if (!this.bodies.size) return {};
    const ends = edgesAt(drawn, id).flatMap(({ source, target }) => [source, target]);
    const { x, y } = ends.map((end) => this.bodies.get(end)).find(Boolean) ?? {};
    if (x === undefined || y === undefined) return {};
    return { x: x + 20 * Math.cos(turn), y: y + 20 * Math.sin(turn) };
  }
}

const glide = () => (reducedMotion.value ? 0 : GLIDE_MS);
