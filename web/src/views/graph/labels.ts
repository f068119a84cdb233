// Labels on the canvas. One that would cover a well connected node, or another label, is left out.

import { clipped, spaced } from "../../words";
import { isTyped } from "./drawn";
import { INKS, isLit, radiusOf, touches } from "./paint";
import type { Body, Link, Look, Pen } from "./paint";

export const FONT = "Inter, system-ui, sans-serif";
const MOST_LABELLED = 120;
const MOST_AVOIDED = 80;
const LINE_HEIGHT = 1.2;

/** A centre, and how far it reaches each way. */
type Box = { x: number; y: number; across: number; down: number };
type Style = { weight: number; colour: string; size: number; always?: boolean };

/** `nodes` come most connected first. */
export function paintLabels(look: Look, nodes: Body[], links: Link[], pen: Pen, scale: number) {
  const ink = INKS[look.theme];
  const sight = sightOf(pen);
  const isChosen = (node: Body) => node.id === look.selected || node.id === look.hovered;
  const others = nodes.filter((node) => isLit(look, node) && !isChosen(node));
  const shown = [...nodes.filter(isChosen), ...others].filter((one) => overlap(boxOf(one), sight));
  const write = labeller(
    pen,
    scale,
    ink.paper,
    shown.slice(0, MOST_AVOIDED).map((node) => boxOf(node)),
  );
  const letters = shown.length < 20 ? 28 : 18;
  for (const node of shown.slice(0, MOST_LABELLED)) {
    const always = isChosen(node);
    const ring = always || node.kind === "self" ? 6 : 2;
    const style = { weight: always ? 600 : 400, colour: ink.text, size: 11.5, always };
    const lines = inTwoLines(node.label, always ? 34 : letters);
    if (node.qualifier) lines.push(`(${clipped(node.qualifier, 40)})`);
    write(lines, boxOf(node, ring / scale), style);
  }
  const named = links.filter(
    (link) => isTyped(link) && (look.lit ? touches(link, look.selected) : scale > 2),
  );
  const middles = named
    .map((link) => ({ rel: link.rel, middle: middleOf(link) }))
    .filter(({ middle }) => overlap(middle, sight));
  for (const { rel, middle } of middles.slice(0, MOST_LABELLED)) {
    write([spaced(rel)], middle, { weight: 400, colour: ink.muted, size: 10.5 });
  }
}

function inTwoLines(text: string, letters: number) {
  const [first, rest] = broken(text, letters);
  if (!rest) return [first];
  const [second, more] = broken(rest, letters + 2);
  return [first, more ? `${second}…` : second];
}

/** The words that fit, and the rest. A path breaks after a slash. */
function broken(text: string, letters: number): [string, string] {
  const cut = Math.max(text.lastIndexOf(" ", letters), text.lastIndexOf("/", letters - 1)) + 1;
  if (text.length <= letters || !cut) return [clipped(text, letters + 4), ""];
  return [text.slice(0, cut).trimEnd(), text.slice(cut)];
}

/** Gives a function that writes on a point, or on the first free side of a box. */
function labeller(pen: Pen, scale: number, halo: string, taken: Box[]) {
  const sight = sightOf(pen);
  let font = "";
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";
  pen.lineWidth = 3.5 / scale;
  pen.strokeStyle = halo;
  return (lines: string[], at: Box, { weight, colour, size, always }: Style) => {
    const wanted = `${weight} ${size / scale}px ${FONT}`;
    if (font !== wanted) pen.font = font = wanted;
    const step = (size * LINE_HEIGHT) / scale;
    const across = Math.max(...lines.map((line) => pen.measureText(line).width)) / 2 + 3 / scale;
    const label = { ...at, across, down: (lines.length * step) / 2 + 1 / scale };
    const places = (at.across ? sidesOf(at, label) : [label]).map((one) => within(sight, one));
    const free = places.find((place) => !taken.some((other) => overlap(place, other)));
    const box = free ?? (always ? places[0] : undefined);
    if (!box) return;
    taken.push(box);
    pen.fillStyle = colour;
    for (const [index, line] of lines.entries()) {
      const y = box.y + (index - (lines.length - 1) / 2) * step;
      pen.strokeText(line, box.x, y);
      pen.fillText(line, box.x, y);
    }
  };
}

function sidesOf({ x, y, across, down }: Box, label: Box): Box[] {
  const [aside, below] = [across + label.across, down + label.down];
  return [{ y: y + below }, { y: y - below }, { x: x + aside }, { x: x - aside }].map((side) => ({
    ...label,
    ...side,
  }));
}

/** At the edge of the canvas a label moves inward. */
function within(sight: Box, box: Box): Box {
  const room = sight.across - box.across;
  return { ...box, x: Math.min(Math.max(box.x, sight.x - room), sight.x + room) };
}

function sightOf(pen: Pen): Box {
  const { a: zoom, e: left, f: top } = pen.getTransform();
  const [across, down] = [pen.canvas.width / 2 / zoom, pen.canvas.height / 2 / zoom];
  return { x: across - left / zoom, y: down - top / zoom, across, down };
}

function boxOf(node: Body, margin = 0): Box {
  const reach = radiusOf(node) + margin;
  return { x: node.x ?? 0, y: node.y ?? 0, across: reach, down: reach };
}

const middleOf = ({ source, target }: Link): Box => ({
  x: (source.x! + target.x!) / 2,
  y: (source.y! + target.y!) / 2,
  across: 0,
  down: 0,
});

const overlap = (a: Box, b: Box) =>
  Math.abs(a.x - b.x) < a.across + b.across && Math.abs(a.y - b.y) < a.down + b.down;
