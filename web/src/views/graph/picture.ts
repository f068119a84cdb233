// What the screen shows, as an SVG. Only the moving particles are left out.

import { pick } from "../../colours";
import { spaced } from "../../words";
import type { Caption } from "./caption";
import { FONT, paintLabels } from "./labels";
import { DASHES, INKS, linkStyle, paintNode, radiusOf } from "./paint";
import type { Body, Link, Look } from "./paint";
import { SvgPen } from "./svgPen";

export type Shot = {
  look: Look;
  nodes: Body[];
  links: Link[];
  size: { width: number; height: number };
  /** From the graph's coordinates to the picture's. */
  transform: DOMMatrix;
};

const MARGIN = 16;

export function pictureOf({ look, nodes, links, size, transform }: Shot, caption: Caption) {
  const pen = new SvgPen(size);
  const scale = transform.a;
  pen.add("rect", { ...size, fill: INKS[look.theme].paper });
  pen.setTransform(transform);
  for (const link of links) addLink(pen, look, link, scale);
  for (const node of nodes) paintNode(look, node, pen, scale);
  paintLabels(look, nodes, links, pen, scale);
  pen.setTransform(new DOMMatrix());
  addCaption(pen, look, caption);
  return pen.file();
}

/** On the canvas force-graph draws these, and the arrow has its proportions. */
function addLink(pen: SvgPen, look: Look, link: Link, scale: number) {
  const { colour, opacity, width, dashes, arrow } = linkStyle(look, link);
  const [{ x: x1 = 0, y: y1 = 0 }, { x: x2 = 0, y: y2 = 0 }] = [link.source, link.target];
  const stroke = { stroke: colour, "stroke-width": width / scale, opacity };
  pen.add("line", { x1, y1, x2, y2, ...stroke, "stroke-dasharray": dashes?.join(" ") });
  if (!arrow) return;
  const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const tip = `translate(${x2} ${y2}) rotate(${degrees}) translate(${-radiusOf(link.target)})`;
  const d = "M0 0L-1 .31L-.8 0L-1 -.31z";
  pen.add("path", { d, fill: colour, opacity, transform: `${tip} scale(${arrow})` });
}

function addCaption(pen: SvgPen, look: Look, { counts, notes, legend }: Caption) {
  const ink = INKS[look.theme];
  Object.assign(pen, { textAlign: "start", lineWidth: 4, strokeStyle: ink.paper });
  function write(text: string, x: number, y: number) {
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
  Object.assign(pen, { font: `600 13px ${FONT}`, fillStyle: ink.text });
  write(counts, MARGIN, 22);
  Object.assign(pen, { font: `400 12px ${FONT}`, fillStyle: ink.muted });
  notes.forEach((note, index) => write(note, MARGIN, 40 + 18 * index));

  const y = pen.canvas.height - MARGIN;
  let x = MARGIN;
  for (const { rel, dashed } of legend) {
    const end = x + 20 + pen.measureText(spaced(rel)).width;
    if (end > pen.canvas.width - MARGIN) break;
    const stroke = { stroke: pick(look.palette.relations, rel), "stroke-width": 2 };
    const dashes = dashed ? DASHES.join(" ") : undefined;
    pen.add("path", { d: `M${x} ${y}h14`, ...stroke, "stroke-dasharray": dashes });
    write(spaced(rel), x + 20, y);
    x = end + 14;
  }
}
