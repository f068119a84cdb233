// How nodes and edges look. Sizes divided by `scale` stay the same on screen.

import type { Schema } from "../../api/types";
import type { Theme } from "../../appearance";
import { pick } from "../../colours";
import type { Edge, Node } from "./drawn";

export type Body = Node & { x?: number; y?: number; fx?: number; fy?: number };
export type Link = Omit<Edge, "source" | "target"> & { source: Body; target: Body };
/** As much of a canvas as painting uses, which `SvgPen` offers too. */
export type Pen = { canvas: { width: number; height: number } } & Pick<
  CanvasRenderingContext2D,
  | ("beginPath" | "arc" | "roundRect" | "fill" | "stroke" | "getTransform")
  | ("fillStyle" | "strokeStyle" | "globalAlpha" | "lineWidth" | "lineJoin")
  | ("font" | "textAlign" | "textBaseline" | "measureText" | "fillText" | "strokeText")
>;

export type Look = {
  theme: Theme;
  palette: Schema["Palette"];
  selected: string | null;
  hovered: string | null;
  /** The selected node and its neighbours. All else fades. */
  lit: Set<string> | null;
  /** With many edges they are drawn thin, and only a selection's have arrows. */
  crowded: boolean;
};

export const INKS = {
  light: { text: "#1c2130", muted: "#5a6376", paper: "#f6f7fa" },
  dark: { text: "#e7eaf2", muted: "#a0a8bb", paper: "#0f1117" },
};
export const DASHES = [2, 2];
const FADED = 0.16;

export const radiusOf = (node: Node) =>
  node.kind === "self" ? 10 : Math.min(14, 4 + 1.7 * Math.sqrt(node.degree));

export const isLit = ({ lit }: Look, node: Node) => !lit || lit.has(node.id);

export const touches = ({ source, target }: Link, id: string | null) =>
  source.id === id || target.id === id;

export function linkStyle(look: Look, link: Link) {
  const selected = touches(link, look.selected);
  const stressed = selected || touches(link, look.hovered);
  const hasArrow = link.kind !== "similar" && (look.lit ? selected : !look.crowded);
  return {
    colour: pick(look.palette.relations, link.rel),
    opacity: stressed ? 0.9 : look.lit ? 0.12 : link.kind === "link" ? 0.72 : 0.55,
    width: selected ? 2 : look.crowded ? 0.5 : 1.2,
    dashes: link.kind === "link" ? null : DASHES,
    arrow: hasArrow ? 5 : 0,
  };
}

export function linkColour(look: Look, link: Link) {
  const { colour, opacity } = linkStyle(look, link);
  return colour + Math.round(opacity * 255).toString(16);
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
