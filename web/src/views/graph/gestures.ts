import { go, here } from "../../address";

export const select = (id: string | null) => go(here({ id }), { replace: true });

/** Selects a node and adds all its neighbours, whatever the filters and the cap leave out. */
export function expand(id: string) {
  const expanded = new URLSearchParams(location.search).getAll("expand");
  go(here({ id, expand: [...new Set([...expanded, id])] }));
}
