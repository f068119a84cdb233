import { Play, X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { go, here, useParameters } from "../../address";
import type { Schema } from "../../api/types";
import { Button, IconButton } from "../../parts/Button";
import { ErrorNotice } from "../../parts/Notice";
import { counted } from "../../words";
import { isEdge, isNode } from "./drawn";
import type { GraphState } from "./useGraph";

const EXAMPLE = "MATCH (a)-[r:depends_on]->(b) RETURN a, r, b";

const MOST_LINES = 8;

/** A result ignores the filters, so none may look as if it applied. */
const ask = (cypher: string | null) =>
  go(here({ cypher, id: null, expand: null, around: null, type: null, tier: null, scope: null }));

export function CypherBox({ result }: Pick<GraphState, "result">) {
  const asked = useParameters().get("cypher");
  const [typed, setTyped] = useState(asked ?? "");
  useEffect(() => setTyped(asked ?? ""), [asked]);
  function run(event: Event) {
    event.preventDefault();
    ask(typed.trim() || EXAMPLE);
  }
  function runOnEnter(event: KeyboardEvent) {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) run(event);
  }
  return (
    <form class="stack cypher" aria-label="Cypher" onSubmit={run}>
      <div class="row top">
        <label for="cypher" class="muted">
          Cypher
        </label>
        <textarea
          id="cypher"
          class="grow mono"
          placeholder={EXAMPLE}
          spellcheck={false}
          title="Enter runs it, and Shift+Enter starts a new line"
          rows={Math.min(typed.split("\n").length, MOST_LINES)}
          onKeyDown={runOnEnter}
          value={typed}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
        <Button type="submit" icon={Play} busy={result.isLoading}>
          Run
        </Button>
        {asked && <IconButton icon={X} label="Clear the query" onClick={() => ask(null)} />}
      </div>
      {result.error ? (
        <ErrorNotice error={result.error} />
      ) : (
        result.data && <Result of={result.data} />
      )}
    </form>
  );
}

function Result({ of: { columns, rows, truncated } }: { of: Schema["Rows"] }) {
  return (
    <details open>
      <summary>
        {counted(rows.length, "row")}
        {truncated && ", and more that were cut off"}
      </summary>
      <div class="table" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {columns.map((column) => (
                <th>{column}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr>
                {row.map((value) => (
                  <td>{inShort(value)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </details>
  );
}

function inShort(value: unknown): string {
  if (typeof value !== "object" || value === null) return `${value}`;
  if (isNode(value)) return `(${value.node})`;
  if (isEdge(value)) return `[:${value.edge}]`;
  if (Array.isArray(value)) return `[${value.map(inShort).join(", ")}]`;
  return `{${Object.entries(value)
    .map(([key, one]) => `${key}: ${inShort(one)}`)
    .join(", ")}}`;
}
