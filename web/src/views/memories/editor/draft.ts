import { useState } from "preact/hooks";
import { currentStore } from "../../../address";
import { changedKeys, type Form } from "./form";

/** `base` is the memory as it was at `revision`, when the draft began. */
export type Draft = { revision: string; base: Form; form: Form };

const keyOf = (name: string) => `draft ${currentStore() ?? ""} ${name}`;

export const hasDraft = (name: string) => sessionStorage.getItem(keyOf(name)) !== null;

/** A draft outlives a look at another memory and a reload, until it is saved or discarded. */
export function useDraft(name: string, fresh: Draft) {
  const key = keyOf(name);
  const [draft, setDraft] = useState<Draft>(
    () => JSON.parse(sessionStorage.getItem(key) ?? "null") ?? fresh,
  );
  const forget = () => sessionStorage.removeItem(key);
  function keep(next: Draft) {
    setDraft(next);
    forget();
    try {
      if (changedKeys(next.base, next.form).length)
        sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Past the browser's quota, it lives only as long as the editor.
    }
  }
  return { draft, keep, forget };
}
