// From the address to what is drawn: the filtered graph and each expanded node, or a Cypher result.

import { useQueries, useQuery } from "@tanstack/preact-query";
import { useMemo } from "preact/hooks";
import { currentStore, useParameters } from "../../address";
import { call } from "../../api/client";
import { reading, useOverview, useRead } from "../../api/read";
import { drawnFromRows, NOTHING, united } from "./drawn";

const USUAL_NODES = 500;
const MOST_NEIGHBOURS = 60;
const MOST_ROWS = 500;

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
  const expansions = useQueries({
    queries: parameters
      .getAll("expand")
      .map((id) => reading("/api/graph", { ...layers, id, self: true, limit: MOST_NEIGHBOURS })),
  });
  // A result may name any memory, whatever the filters and the cap.
  const all = { inactive: true, code: false, limit: 0 };
  const known = useRead("/api/graph", all, { enabled: cypher !== undefined });
  const result = useQuery({
    queryKey: [currentStore(), "cypher", cypher],
    queryFn: () => call("post", "/api/query", { body: { cypher: cypher!, limit: MOST_ROWS } }),
    enabled: cypher !== undefined,
  });

  const added = expansions.flatMap(({ data }) => data ?? []);
  const drawn = useMemo(() => {
    const answer = result.data && drawnFromRows(result.data.rows, known.data ?? NOTHING);
    return united([...added, answer ?? base.data ?? NOTHING]);
  }, [base.data, result.data, known.data, expansions.map((one) => one.dataUpdatedAt).join()]);

  const caps = [...(result.data ? [] : [base.data]), ...added].flatMap(
    (one) => one?.summary.notes ?? [],
  );
  const failures = [known, ...expansions].flatMap(({ error }) => (error ? [error.message] : []));
  return { drawn, base, result, layers, limit, notes: [...new Set([...caps, ...failures])] };
}

export type GraphState = ReturnType<typeof useGraph>;
