import { useMutation } from "@tanstack/preact-query";
import { useRef } from "preact/hooks";
import { say } from "../shell/Toast";
import { call, isDropped, storeOf } from "./client";
import { refresh } from "./read";
import type { Schema } from "./types";

/**
 * A write that is safe to repeat. The same values go with the same op id until the server has
 * answered, so a save whose answer was lost is never made twice.
 */
export function useWrite<Values, Result>(
  send: (values: Values, op_id: string) => Promise<Result>,
  onDone?: (result: Result, values: Values) => void,
) {
  const unanswered = useRef<{ values?: string; op_id: string }>();
  return useMutation({
    mutationFn(values: Values) {
      const asked = JSON.stringify(values);
      if (!unanswered.current || unanswered.current.values !== asked) {
        unanswered.current = { values: asked, op_id: crypto.randomUUID() };
      }
      return send(values, unanswered.current.op_id);
    },
    async onSettled(result, error, values) {
      if (isDropped(error)) return;
      unanswered.current = undefined;
      // It is done only once the page shows it: the next write must start from the new revision.
      await refresh();
      if (!error) onDone?.(result as Result, values);
    },
  });
}

/** Says what a write did, and offers to take it back in the store where it was made. */
export function report(written: Schema["Written"], more: string[] = []) {
  const { changed, summary, commit, similar, conflicts, notes } = written;
  const others = similar.filter((id) => !conflicts.includes(id));
  const alike = others.length ? [`Similar to ${others.join(", ")}.`] : [];
  if (conflicts.length)
    alike.unshift(`Conflicts with ${conflicts.join(", ")}, about the same code.`);
  const waits = changed && !commit ? ["It is not committed yet."] : [];
  const undo = () => call("post", "/api/undo", { store: storeOf(written), body: { commit } });
  say({
    text: changed ? `Done: ${summary}` : "Nothing changed",
    tone: conflicts.length ? "warning" : changed ? "good" : "plain",
    notes: [...more, ...alike, ...waits, ...notes],
    undo: commit ? () => undo().then(undone) : undefined,
  });
}

function undone({ changed, summary, notes }: Schema["Written"]) {
  say(changed ? { text: summary, notes } : { text: "Nothing changed", tone: "plain", notes });
  void refresh();
}
