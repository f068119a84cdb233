// The server parses; this builds elements of a few known kinds. No text is ever taken for HTML.

import { ImageOff, Square, SquareCheck } from "lucide-preact";
import { h, type ComponentChildren } from "preact";
import { toMemory } from "../address";
import type { Schema } from "../api/types";

type Part = Schema["Element"] | string;

const TAGS: Record<string, string> = {
  paragraph: "p",
  quote: "blockquote",
  bullets: "ul",
  item: "li",
  row: "tr",
  cell: "td",
  emphasis: "em",
  strong: "strong",
  struck: "s",
  code: "code",
  "footnote-mark": "sup",
  break: "br",
  rule: "hr",
};

/** `title` is shown above already, so a first heading that repeats it is left out. */
export function Markdown({ tree, title }: { tree: Part[]; title?: string }) {
  const [first] = tree;
  const repeats = typeof first === "object" && first.kind === "heading" && textOf(first) === title;
  return <div class="prose">{tree.slice(repeats ? 1 : 0).map(draw)}</div>;
}

export const WebLink = ({ href, children }: { href: string; children: ComponentChildren }) => (
  <a href={href} target="_blank" rel="noopener noreferrer" title={href}>
    {children}
  </a>
);

const textOf = (part: Part): string =>
  typeof part === "string" ? part : part.children.map(textOf).join("");

function draw(part: Part): ComponentChildren {
  if (typeof part === "string") return part;
  const { kind, value, anchor } = part;
  if (kind === "table") return <Table rows={part.children} />;
  const children = part.children.map(draw);
  switch (kind) {
    case "heading":
      // Below the page's own headings, whatever level the text starts at.
      return (
        <div role="heading" aria-level={3} class={`h${value}`} data-anchor={anchor}>
          {children}
        </div>
      );
    case "numbers":
      return <ol start={Number(value)}>{children}</ol>;
    case "code-block":
      return <pre tabIndex={0}>{children}</pre>;
    case "html-block":
      return <div class="html block">{children}</div>;
    case "html":
      return <span class="html">{children}</span>;
    case "footnote":
      return (
        <div class="footnote">
          <sup>{value}</sup>
          <div>{children}</div>
        </div>
      );
    case "to-do":
      return <Square class="task" role="img" aria-label="To do" />;
    case "done":
      return <SquareCheck class="task" role="img" aria-label="Done" />;
    case "memory-link":
      return (
        <a href={toMemory(value) + (anchor && `#${anchor}`)}>{textOf(part) ? children : value}</a>
      );
    case "web-link":
      return <WebLink href={value}>{textOf(part) ? children : value}</WebLink>;
    case "dead-link":
      return (
        <span class="dead-link" title={`${value} leads to no memory`}>
          {children}
        </span>
      );
    case "image":
      return (
        <span class="image" title={`Images are not loaded: ${value}`}>
          <ImageOff /> {textOf(part) || value}
        </span>
      );
    default:
      return h(TAGS[kind] ?? "span", null, children);
  }
}

function Table({ rows: [head, ...rows] }: { rows: Part[] }) {
  const inside = (part?: Part) => (typeof part === "object" ? part.children : []);
  return (
    <div class="table" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {inside(head).map((cell) =>
              h(textOf(cell) ? "th" : "td", null, inside(cell).map(draw)),
            )}
          </tr>
        </thead>
        <tbody>{rows.map(draw)}</tbody>
      </table>
    </div>
  );
}
