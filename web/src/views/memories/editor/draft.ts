// A draft outlives a look at another memory or store, and a reload, until it is saved or discarded.

import { useStoreKey } from "../../../api/read";
import type { Schema } from "../../../api/types";
import { Cell } from "../../../cell";
import { differ, type Form } from "./form";

/** `base` is the memory as it was at `revision`, when the draft began. */
export type Draft = { revision: string; base: Form; form: Form; reason?: string };

/** The name of the draft of a memory that is not saved yet. Any other goes by its memory's id. */
export const NEW = "";

const prefixOf = (store: string) => `draft ${store} `;
const holdsChanges = ({ base, form }: Draft) => differ(base, form);

const drafts = new Cell(
  new Map(
    Object.entries(sessionStorage)
      .filter(([key]) => key.startsWith("draft "))
      .map(([key, text]): [string, Draft] => [key, JSON.parse(text)]),
  ),
);

// Closing the tab ends its storage.
addEventListener("beforeunload", (event) => {
  if ([...drafts.value.values()].some(holdsChanges)) event.preventDefault();
});

function put(key: string, draft: Draft | null) {
  const next = new Map(drafts.value);
  if (draft) next.set(key, draft);
  else next.delete(key);
  drafts.set(next);
  sessionStorage.removeItem(key);
  try {
    if (draft && holdsChanges(draft)) sessionStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // Past the browser's quota, it lives only until a reload.
  }
}

/** The drafts of the store that is shown in which something was typed, by name. */
export function useDrafts() {
  const prefix = prefixOf(useStoreKey());
  return new Map(
    [...drafts.use()]
      .filter(([key, draft]) => key.startsWith(prefix) && holdsChanges(draft))
      .map(([key, draft]) => [key.slice(prefix.length), draft]),
  );
}

export function useDraft(name: string) {
  const prefix = prefixOf(useStoreKey());
  const key = prefix + name;
  /** After `sent` was saved. What was typed meanwhile stays a draft; says whether there is any. */
  function settle(sent: Form, { id, revision }: Schema["Written"]) {
    const form = drafts.value.get(key)?.form ?? sent;
    const goesOn = differ(sent, form);
    put(key, null);
    if (goesOn) put(prefix + (id ?? name), { revision: revision ?? "", base: sent, form });
    return goesOn;
  }
  return { kept: drafts.use().get(key), keep: (draft: Draft | null) => put(key, draft), settle };
}
