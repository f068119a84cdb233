// The graph on a canvas. A node keeps its place for as long as the scene lives.

import { forceCollide, forceX, forceY } from "d3-force-3d";
import ForceGraph from "force-graph";
import { reducedMotion } from "../../appearance";
import { NO_COLOURS } from "../../colours";
import { Camera } from "./camera";
import { edgeKey, isTyped, type Drawn } from "./drawn";
import { paintLabels } from "./labels";
import { linkColour, linkStyle, outline, paintNode, radiusOf, touches } from "./paint";
import type { Body, Link, Look } from "./paint";
import type { Shot } from "./picture";
import { listen, type Gestures } from "./pointer";

const FEW_EDGES = 300;
const MOST_PARTICLES = 100;
const REACH_PIXELS = 6;

export class Scene {
  readonly element = document.createElement("div");
  private readonly graph = new ForceGraph<Body, Link>(this.element);
  readonly camera = new Camera(this.graph);
  private readonly bodies = new Map<string, Body>();
  private look: Look = {
    theme: "light",
    palette: NO_COLOURS,
    selected: null,
    hovered: null,
    lit: null,
    crowded: false,
  };
  private nodes: Body[] = [];
  private links: Link[] = [];
  private shape = "";

  constructor(gestures: Gestures) {
    this.setUpPainting();
    this.setUpForces();
    this.graph
      .minZoom(0.05)
      .maxZoom(10)
      .onNodeDragEnd((node) => Object.assign(node, { fx: node.x, fy: node.y }))
      .onNodeHover((node) => {
        this.element.style.cursor = node ? "pointer" : "";
        this.restyle({ hovered: node?.id ?? null });
      });
    const moved = () => (this.camera.following = false);
    listen(this.element, { nodeAt: (x, y) => this.nodeAt(x, y), moved }, gestures);
    void document.fonts.ready.then(() => this.restyle({}));
  }

  /** An edit that adds and removes nothing moves nothing. */
  show(drawn: Drawn) {
    const starts = this.startsOf(drawn);
    const unplaced = drawn.nodes.filter(({ id }) => !this.bodies.has(id));
    for (const node of unplaced) this.bodies.set(node.id, { ...node, ...starts.get(node.id) });
    const body = (id: string) => this.bodies.get(id)!;
    const nodes = drawn.nodes.map((node) => Object.assign(body(node.id), node));
    this.nodes = nodes.toSorted((a, b) => b.degree - a.degree);
    const shape = [...nodes.map(({ id }) => id), ...drawn.edges.map(edgeKey)].sort().join();
    if (shape !== this.shape) {
      this.shape = shape;
      // Where two edges join the same nodes, the typed one lies on top.
      const plainFirst = drawn.edges.toSorted((a, b) => Number(isTyped(a)) - Number(isTyped(b)));
      this.links = plainFirst.map((edge) => ({
        ...edge,
        source: body(edge.source),
        target: body(edge.target),
      }));
      this.lay(unplaced.length > nodes.length / 2);
    }
    this.restyle({ crowded: this.links.length > FEW_EDGES });
  }

  restyle(changes: Partial<Look>) {
    const look = (this.look = { ...this.look, ...changes });
    this.graph
      .linkColor((link) => linkColour(look, link))
      .linkWidth((link) => linkStyle(look, link).width)
      .linkDirectionalArrowLength((link) => linkStyle(look, link).arrow);
    // Setting the particles starts them again, which a passing pointer should not.
    if ("hovered" in changes) return;
    const lit = this.links.filter(
      (link) => link.kind !== "similar" && (!look.lit || touches(link, look.selected)),
    );
    const carriers = new Set(reducedMotion.value ? [] : lit.slice(0, MOST_PARTICLES));
    this.graph.linkDirectionalParticles((link) => Number(carriers.has(link)));
  }

  /** Shows all of it again, and lets go of the nodes that were dragged. */
  reset() {
    const pinned = this.nodes.filter((node) => node.fx !== undefined);
    for (const node of pinned) node.fx = node.fy = undefined;
    if (pinned.length) this.lay(false);
    this.camera.reset();
  }

  /** All that decides what the canvas shows now. */
  shot(): Shot {
    const { graph, look, nodes, links } = this;
    const { x, y } = graph.graph2ScreenCoords(0, 0);
    const transform = new DOMMatrix().translate(x, y).scale(graph.zoom());
    return {
      look,
      nodes,
      links,
      transform,
      size: { width: graph.width(), height: graph.height() },
    };
  }

  destroy() {
    this.graph._destructor();
  }

  private setUpPainting() {
    this.graph
      .nodeVal((node) => radiusOf(node) ** 2)
      .nodeRelSize(1)
      .nodeCanvasObject((node, pen, scale) => paintNode(this.look, node, pen, scale))
      .nodePointerAreaPaint((node, colour, pen, scale) => {
        outline(node, pen, REACH_PIXELS / scale);
        pen.fillStyle = colour;
        pen.fill();
      })
      .linkPointerAreaPaint(() => {})
      .linkLineDash((link) => linkStyle(this.look, link).dashes)
      .linkDirectionalArrowRelPos(1)
      .linkDirectionalParticleWidth(3.5)
      .linkDirectionalParticleSpeed(0.005)
      .linkDirectionalParticleOffset(() => Math.random())
      .onRenderFramePost((pen, scale) =>
        paintLabels(this.look, this.nodes, this.links, pen, scale),
      );
  }

  /** The pull to the middle is stronger along the window's short side, and on nodes with no edge. */
  private setUpForces() {
    const pull = (strength: number) => (node: Body) => (node.degree ? strength : strength * 1.75);
    const [across, down] = innerWidth > innerHeight ? [0.035, 0.085] : [0.06, 0.055];
    const room = (node: Body) => radiusOf(node) + 4;
    this.graph
      .d3AlphaDecay(0.04)
      .d3Force("center", null)
      .d3Force("x", forceX().strength(pull(across)))
      .d3Force("y", forceY().strength(pull(down)))
      .d3Force("collide", forceCollide(room))
      .onEngineTick(() => this.camera.frame())
      .onEngineStop(() => this.camera.frame());
    this.graph.d3Force("charge")?.strength(-230).theta(1.1);
    this.graph.d3Force("link")?.distance(56);
  }

  /** With reduced motion all the steps are taken before the first frame. */
  private lay(afresh: boolean) {
    const still = reducedMotion.value;
    this.graph
      .warmupTicks(still ? 100 : afresh ? 30 : 0)
      .cooldownTicks(still ? 0 : 100)
      .graphData({ nodes: [...this.nodes], links: this.links });
  }

  private nodeAt(across: number, down: number) {
    const { x, y } = this.graph.screen2GraphCoords(across, down);
    const gap = (node: Body) => Math.hypot(node.x! - x, node.y! - y) - radiusOf(node);
    const near = this.nodes.filter((node) => gap(node) < REACH_PIXELS / this.graph.zoom());
    return near.sort((a, b) => gap(a) - gap(b))[0]?.id ?? null;
  }

  /** A new node starts beside one that it is joined to. */
  private startsOf({ edges }: Drawn) {
    const starts = new Map<string, { x: number; y: number }>();
    for (const [turn, { source, target }] of edges.entries()) {
      const { id, x, y } = this.bodies.get(source) ?? this.bodies.get(target) ?? {};
      if (x === undefined || y === undefined) continue;
      starts.set(id === source ? target : source, {
        x: x + 20 * Math.cos(turn),
        y: y + 20 * Math.sin(turn),
      });
    }
    return starts;
  }
}
