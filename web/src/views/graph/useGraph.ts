// From the address to what is drawn: the filtered graph and each expanded node, or a Cypher result.

import { useQueries, useQuery } from "@tanstack/preact-query";
import { useMemo } from "preact/hooks";
import { currentStore, useParameters } from "../../address";
import { call, hasCode } from "../../api/client";
import { reading, useOverview, useRead } from "../../api/read";
import { drawnFromRows, NOTHING, widened, type Drawn } from "./drawn";
import { toldApart } from "./namesakes";

const USUAL_NODES = 500;
export const MOST_NODES = 4000;
export const NEIGHBOURS_AT_ONCE = 60;
const MOST_ROWS = 500;

/** A query keeps its last answer when a later one fails, as it does for a deleted memory. */
const current = <T>({ data, error }: { data?: T; error: unknown }) => (error ? undefined : data);

export function useGraph() {
  const parameters = useParameters();
  const given = (key: string) => parameters.get(key) ?? undefined;
  const around = given("around");
  const cypher = given("cypher");
  const overview = useOverview();
  const layers = {
    inactive: parameters.has("inactive"),
    code: !parameters.has("no-code"),
    similar: (overview.data?.embedded ?? false) && !parameters.has("no-similar"),
  };
  const filters = { type: parameters.getAll("type"), tier: given("tier"), scope: given("scope") };
  const limit = Number(given("limit")) || USUAL_NODES;
  const asked = { ...layers, ...filters, self: true, id: around, depth: 2, limit };
  const base = useRead("/api/graph", asked, { keep: true, enabled: !overview.isPending });
  const expanded = [...Map.groupBy(parameters.getAll("expand"), (id) => id)];
  const expansions = useQueries({
    queries: expanded.map(([id]) =>
      reading("/api/graph", { ...layers, id, self: true, limit: MOST_NODES }),
    ),
  });
  // A result may name any memory, whatever the filters and the cap.
  const all = { inactive: true, code: false, limit: 0 };
  const known = useRead("/api/graph", all, { enabled: cypher !== undefined });
  const result = useQuery({
    queryKey: [currentStore(), "cypher", cypher],
    queryFn: () => call("post", "/api/query", { body: { cypher: cypher!, limit: MOST_ROWS } }),
    enabled: cypher !== undefined,
  });

  const [filtered, rows, everything] = [current(base), current(result)?.rows, current(known)];
  const added = expanded.flatMap(([id, times], index) => {
    const graph = current(expansions[index]!);
    // Once a memory is gone, its id may name another whose id ends with it.
    return graph?.summary.root === id ? { graph, most: times.length * NEIGHBOURS_AT_ONCE } : [];
  });
  const versions = expansions.map(({ dataUpdatedAt, status }) => [dataUpdatedAt, status]);
  const drawn = useMemo(() => {
    const start: Drawn = rows ? drawnFromRows(rows, everything ?? NOTHING) : (filtered ?? NOTHING);
    const all = added.reduce((sofar, { graph, most }) => widened(sofar, graph, most), start);
    return { ...all, nodes: toldApart(all.nodes) };
  }, [filtered, rows, everything, JSON.stringify([expanded, versions])]);

  const caps = [...(rows ? [] : [filtered]), ...added.map(({ graph }) => graph)].flatMap(
    (one) => one?.summary.notes ?? [],
  );
  const failures = [known, ...expansions].flatMap(({ error }) =>
    error && !hasCode(error, "not-found", "deleted") ? [error.message] : [],
  );
  return { drawn, base, result, layers, limit, notes: [...new Set([...caps, ...failures])] };
}

export type GraphState = ReturnType<typeof useGraph>;
