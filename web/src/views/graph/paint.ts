// How nodes, edges and their labels look. Sizes divided by `scale` stay the same on screen.

import type { Schema } from "../../api/types";
import type { Theme } from "../../appearance";
import { pick } from "../../colours";
import { clipped, spaced } from "../../words";
import type { Edge, Node } from "./drawn";

export type Body = Node & { x?: number; y?: number; fx?: number; fy?: number };
export type Link = Omit<Edge, "source" | "target"> & { source: Body; target: Body };
type Pen = CanvasRenderingContext2D;

export type Look = {
  theme: Theme;
  palette: Schema["Palette"];
  selected: string | null;
  hovered: string | null;
  /** The selected node and its neighbours. All else fades. */
  lit: Set<string> | null;
};

const INKS = {
  light: { text: "#1c2130", muted: "#5a6376", paper: "#f6f7fa" },
  dark: { text: "#e7eaf2", muted: "#a0a8bb", paper: "#0f1117" },
};
const FADED = 0.16;
const MOST_TRIES = 240;

export const radiusOf = (node: Node) =>
  node.kind === "self" ? 10 : Math.min(14, 4 + 1.7 * Math.sqrt(node.degree));

const isLit = ({ lit }: Look, node: Node) => !lit || lit.has(node.id);

export const touches = ({ source, target }: Link, id: string | null) =>
  source.id === id || target.id === id;

export function linkColour(look: Look, link: Link) {
  const stressed = touches(link, look.selected) || touches(link, look.hovered);
  const opacity = stressed ? "e6" : look.lit ? "1f" : link.kind === "link" ? "99" : "73";
  return pick(look.palette.relations, link.rel) + opacity;
}

export function paintNode(look: Look, node: Body, pen: Pen, scale: number) {
  const ink = INKS[look.theme];
  const colour = node.kind === "self" ? ink.text : pick(look.palette.types, node.type);
  // Far out, a node would be thinner than its edges.
  const grown = Math.max(0, 2 / scale - 2);
  pen.globalAlpha = isLit(look, node) ? 1 : FADED;
  if (node.id === look.selected || node.id === look.hovered || node.kind === "self") {
    outline(node, pen, grown + 3.5 / scale);
    pen.strokeStyle = colour;
    pen.lineWidth = 2 / scale;
    pen.stroke();
  }
  outline(node, pen, grown);
  const hollow = node.inactive.length > 0;
  pen.fillStyle = hollow ? ink.paper : colour;
  pen.fill();
  pen.strokeStyle = hollow ? colour : ink.paper;
  pen.lineWidth = (hollow ? 2 : 1) / scale;
  pen.stroke();
  pen.globalAlpha = 1;
}

/** Code is square, and all else round. */
export function outline(node: Body, pen: Pen, margin: number) {
  const { x = 0, y = 0 } = node;
  const radius = radiusOf(node) + margin;
  pen.beginPath();
  if (node.type === "code")
    pen.roundRect(x - radius, y - radius, radius * 2, radius * 2, radius / 3);
  else pen.arc(x, y, radius, 0, 2 * Math.PI);
}

/** `nodes` come most connected first. A label that would cover one of the first, or another label, is left out. */
export function paintLabels(look: Look, nodes: Body[], links: Link[], pen: Pen, scale: number) {
  const ink = INKS[look.theme];
  const isChosen = (node: Node) => node.id === look.selected || node.id === look.hovered;
  const chosen = nodes.filter(isChosen);
  const others = nodes.filter((node) => isLit(look, node) && !isChosen(node));
  const write = labeller(
    pen,
    scale,
    ink.paper,
    [...chosen, ...others.slice(0, MOST_TRIES / 3)].map(boxOf),
  );
  for (const node of [...chosen, ...others]) {
    const { x = 0, y = 0 } = node;
    const gap = radiusOf(node) + (isChosen(node) || node.kind === "self" ? 14 : 10) / scale;
    const text = clipped(
      node.label,
      isChosen(node) ? 70 : others.length < 20 || scale > 3 ? 40 : 26,
    );
    const style = {
      weight: isChosen(node) ? 600 : 400,
      colour: ink.text,
      size: 12,
      always: isChosen(node),
    };
    if (!write(text, x, y + gap, style)) write(text, x, y - gap, style);
  }
  for (const link of links) {
    if (link.rel !== "links_to" && (look.lit ? touches(link, look.selected) : scale > 2)) {
      const { source, target } = link;
      const [x, y] = [(source.x! + target.x!) / 2, (source.y! + target.y!) / 2];
      write(spaced(link.rel), x, y, { weight: 400, colour: ink.muted, size: 10.5 });
    }
  }
}

type Style = { weight: number; colour: string; size: number; always?: boolean };

function labeller(pen: Pen, scale: number, halo: string, taken: Box[]) {
  const { a: zoom, e: left, f: top } = pen.getTransform();
  let tries = 0;
  let font = "";
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = 3.5 / scale;
  pen.strokeStyle = halo;
  return (text: string, x: number, y: number, { weight, colour, size, always }: Style) => {
    const [across, down] = [x * zoom + left, y * zoom + top];
    const inSight = across > 0 && down > 0 && across < pen.canvas.width && down < pen.canvas.height;
    if (!inSight || tries++ > MOST_TRIES) return false;
    const wanted = `${weight} ${size / scale}px Inter, system-ui, sans-serif`;
    if (font !== wanted) pen.font = font = wanted;
    const half = pen.measureText(text).width / 2 + 4 / scale;
    // At the edge of the canvas it moves inward.
    x = Math.min(Math.max(x, half - left / zoom), (pen.canvas.width - left) / zoom - half);
    const box = { x, y, across: half, down: (size / 2 + 2) / scale };
    if (!always && taken.some((other) => overlap(box, other))) return false;
    taken.push(box);
    pen.fillStyle = colour;
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
    return true;
  };
}

/** A centre, and how far it reaches each way. */
type Box = { x: number; y: number; across: number; down: number };

const boxOf = (node: Body): Box => ({
  x: node.x ?? 0,
  y: node.y ?? 0,
  across: radiusOf(node),
  down: radiusOf(node),
});

const overlap = (a: Box, b: Box) =>
  Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
