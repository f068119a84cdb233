import { useMemo, useState } from "preact/hooks";
import { useRead } from "../../api/read";
import { TypeDot } from "../../parts/Badge";
import { SearchBox, useSettled } from "../../parts/Controls";
import { Loaded } from "../../parts/Loaded";
import { Rows } from "../../parts/Rows";
import { folderOf } from "../../words";
import type { Node } from "./drawn";
import { Layers } from "./Filters";
import { expand, select } from "./gestures";

type Item = Pick<Node, "id" | "type" | "label">;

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
    return [...new Map(all.map((item) => [item.id, item])).values()];
  }
  function fromSearchBox(event: KeyboardEvent) {
    const first = (event.currentTarget as HTMLElement).querySelector<HTMLElement>("li button");
    if (
      (event.target as Element).matches("[type=search]") &&
      ["Enter", "ArrowDown"].includes(event.key)
    ) {
      event.preventDefault();
      first?.focus();
      if (event.key === "Enter") first?.click();
    }
  }
  const list = (items: Item[]) => {
    // The list is one stop for Tab; the arrow keys move within it.
    const stop = items.find(({ id }) => id === selected) ?? items[0];
    const namesakes = Map.groupBy(items, ({ label }) => label);
    return (
      <Rows label="Nodes">
        {items.map((item) => (
          <li key={item.id}>
            <button
              tabIndex={item === stop ? 0 : -1}
              aria-current={item.id === selected || undefined}
              title={item.label}
              onClick={() => choose(item.id)}
            >
              <TypeDot type={item.type} />
              <span class="label">{item.label}</span>
              {namesakes.get(item.label)!.length > 1 && (
                <span class="folder">{folderOf(item.id)}</span>
              )}
            </button>
          </li>
        ))}
        {q && !items.length && <li class="tally muted">No memory matches.</li>}
      </Rows>
    );
  };
  return (
    <section class="node-list" aria-label="Find a node" onKeyDown={fromSearchBox}>
      <SearchBox label="Search the graph" value={typed} onChange={setTyped} />
      <Layers />
      {q ? <Loaded read={search}>{({ results }) => list(found(results))}</Loaded> : list(sorted)}
    </section>
  );
}
