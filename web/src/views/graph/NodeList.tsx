import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { useRead } from "../../api/read";
import { TypeDot } from "../../parts/Badge";
import { SearchBox, useSettled } from "../../parts/Controls";
import { Loaded } from "../../parts/Loaded";
import { Rows } from "../../parts/Rows";
import type { Node } from "./drawn";
import { Layers } from "./Filters";
import { expand, select } from "./gestures";
import { toldApart } from "./namesakes";

type Item = Pick<Node, "id" | "type" | "label" | "qualifier">;

/** The nodes for the keyboard, most connected first. A search reaches those out of view too. */
export function NodeList({ nodes, selected }: { nodes: Node[]; selected: string | null }) {
  const [typed, setTyped] = useState("");
  const q = useSettled(typed).trim();
  const search = useRead("/api/search", { q, limit: 30 }, { enabled: q !== "", keep: true });
  const sorted = useMemo(() => nodes.toSorted((a, b) => b.degree - a.degree), [nodes]);
  const choose = (id: string) => (nodes.some((node) => node.id === id) ? select(id) : expand(id));

  function found(hits: { id: string; type: string; title: string }[]): Item[] {
    const named = sorted.filter(({ label }) => label.toLowerCase().includes(q.toLowerCase()));
    const all = [...named, ...hits.map((hit) => ({ ...hit, label: hit.title }))];
    const isExact = ({ label }: Item) => Number(label.toLowerCase() === q.toLowerCase());
    const once = [...new Map(all.map((item) => [item.id, item])).values()];
    return toldApart(once.sort((a, b) => isExact(b) - isExact(a)));
  }

  // A key pressed in the search box waits for the list of what was typed.
  const section = useRef<HTMLElement>(null);
  const [pressed, setPressed] = useState<string>();
  const isCurrent = q === typed.trim() && !(q && (search.isPending || search.isPlaceholderData));
  useEffect(() => {
    if (!pressed || !isCurrent) return;
    setPressed(undefined);
    const first = section.current!.querySelector<HTMLElement>("li button");
    first?.focus();
    if (pressed === "Enter") first?.click();
  }, [pressed, isCurrent]);
  function fromSearchBox(event: KeyboardEvent) {
    if (!(event.target as Element).matches("[type=search]") || event.isComposing) return;
    const leaves = ["Enter", "ArrowDown"].includes(event.key);
    if (leaves) event.preventDefault();
    setPressed(leaves ? event.key : undefined);
  }

  const list = (items: Item[]) => {
    // The list is one stop for Tab; the arrow keys move within it.
    const stop = items.find(({ id }) => id === selected) ?? items[0];
    return (
      <Rows label="Nodes">
        {items.map((item) => (
          <li key={item.id}>
            <button
              tabIndex={item === stop ? 0 : -1}
              aria-current={item.id === selected || undefined}
              title={`${item.label}\n${item.id}`}
              data-id={item.id}
              onClick={() => choose(item.id)}
            >
              <TypeDot type={item.type} />
              <span class="label">{item.label}</span>
              {item.qualifier && <span class="folder">{item.qualifier}</span>}
            </button>
          </li>
        ))}
        {q && !items.length && <li class="tally muted">No memory matches.</li>}
      </Rows>
    );
  };
  return (
    <section class="node-list" aria-label="Find a node" ref={section} onKeyDown={fromSearchBox}>
      <SearchBox label="Search the graph" value={typed} onChange={setTyped} />
      <Layers />
      {q ? <Loaded read={search}>{({ results }) => list(found(results))}</Loaded> : list(sorted)}
    </section>
  );
}
