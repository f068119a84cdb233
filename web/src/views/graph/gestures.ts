import { go, here } from "../../address";

export const select = (id: string | null) => go(here({ id }), { replace: true });

/** Selects a node and adds neighbours that the filters or the cap leave out: more each time. */
export function expand(id: string) {
  const expanded = new URLSearchParams(location.search).getAll("expand");
  go(here({ id, expand: [...expanded, id] }));
}
