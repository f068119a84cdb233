// The address holds what is shown, so that each state can be linked to and gone back to.

import { Cell } from "./cell";

export type Changes = Record<string, string | number | boolean | string[] | null | undefined>;

const address = new Cell(location.href);
addEventListener("popstate", () => address.set(location.href));

export const useAddress = () => new URL(address.use());
export const useParameters = () => useAddress().searchParams;
export const currentStore = () => new URLSearchParams(location.search).get("store") ?? undefined;

export function go(href: string, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", href);
  address.set(location.href);
}

/** The address of a view of this store. */
export const to = (view: string, parameters: Changes = {}) =>
  withQuery(view, { store: currentStore(), ...parameters });

/** The present address, with some parameters changed. */
export const here = (changes: Changes) => withQuery(location.pathname, changes, location.search);

export const toMemory = (id: string) =>
  location.pathname === "/memories" ? here({ id, pane: null }) : to("/memories", { id });

/** An empty value removes its parameter, and a list repeats it. */
export function withQuery(path: string, changes: Changes, start = "") {
  const query = new URLSearchParams(start);
  for (const [key, value] of Object.entries(changes)) {
    query.delete(key);
    for (const one of [value].flat()) if (one) query.append(key, String(one));
  }
  return query.size ? `${path}?${query.toString().replaceAll("%2F", "/")}` : path;
}

/** Follows a plain click on a link to one of the views without loading the page again. */
export function followLink(event: MouseEvent) {
  const link = (event.target as Element).closest("a");
  const href = link?.getAttribute("href");
  const modified = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (href?.startsWith("/") && !link?.getAttribute("target") && !modified) {
    event.preventDefault();
    go(href);
  }
}
