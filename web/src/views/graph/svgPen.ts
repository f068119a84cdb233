// A pen that takes the canvas's calls and makes SVG, so that one piece of code paints both.
// It builds elements, so a memory's text can only ever be text.

import type { Pen } from "./paint";

const SVG = "http://www.w3.org/2000/svg";

type Attributes = Record<string, string | number | undefined>;

export class SvgPen implements Pen {
  fillStyle = "";
  strokeStyle = "";
  font = "";
  globalAlpha = 1;
  lineWidth = 1;
  lineJoin: CanvasLineJoin = "miter";
  textAlign: CanvasTextAlign = "start";
  textBaseline: CanvasTextBaseline = "middle";
  private readonly root = document.createElementNS(SVG, "svg");
  private readonly ruler = document.createElement("canvas").getContext("2d")!;
  private layer: Element = this.root;
  private transform = new DOMMatrix();
  private shape: [tag: string, Attributes] = ["path", {}];

  constructor(readonly canvas: { width: number; height: number }) {
    const { width, height } = canvas;
    set(this.root, { width, height, viewBox: `0 0 ${width} ${height}`, role: "img" });
    this.add("title", {}).textContent = "A graph of memories";
  }

  add(tag: string, attributes: Attributes) {
    return this.layer.appendChild(set(document.createElementNS(SVG, tag), attributes));
  }

  setTransform(transform: DOMMatrix) {
    this.layer = this.root;
    this.layer = this.add("g", { transform: `${transform}` });
    this.transform = transform;
  }

  getTransform() {
    return this.transform;
  }

  beginPath() {
    this.shape = ["path", {}];
  }

  /** Only whole circles. */
  arc(cx: number, cy: number, r: number) {
    this.shape = ["circle", { cx, cy, r }];
  }

  roundRect(x: number, y: number, width: number, height: number, rx: number) {
    this.shape = ["rect", { x, y, width, height, rx }];
  }

  fill() {
    this.add(this.shape[0], { ...this.shape[1], ...this.filling() });
  }

  stroke() {
    this.add(this.shape[0], { ...this.shape[1], ...this.stroking() });
  }

  measureText(text: string) {
    this.ruler.font = this.font;
    return this.ruler.measureText(text);
  }

  fillText(text: string, x: number, y: number) {
    this.write(text, { x, y, ...this.filling() });
  }

  strokeText(text: string, x: number, y: number) {
    this.write(text, { x, y, ...this.stroking(), "aria-hidden": "true" });
  }

  file() {
    return new Blob([new XMLSerializer().serializeToString(this.root)], { type: "image/svg+xml" });
  }

  private write(text: string, attributes: Attributes) {
    const [, weight, size, family] = this.font.match(/^(\d+) ([\d.]+)px (.+)/)!;
    this.add("text", {
      ...attributes,
      "font-weight": weight,
      "font-size": Number(size),
      "font-family": family,
      "text-anchor": this.textAlign === "center" ? "middle" : "start",
      "dominant-baseline": "central",
      // XML forbids these characters, even as references.
    }).textContent = text.replaceAll(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
  }

  private filling() {
    return { fill: this.fillStyle, opacity: this.globalAlpha };
  }

  private stroking() {
    const line = { "stroke-width": this.lineWidth, "stroke-linejoin": this.lineJoin };
    return { fill: "none", stroke: this.strokeStyle, opacity: this.globalAlpha, ...line };
  }
}

function set(element: Element, attributes: Attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    element.setAttribute(name, typeof value === "number" ? `${+value.toFixed(3)}` : value);
  }
  return element;
}
