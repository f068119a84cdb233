import { useMutation } from "@tanstack/preact-query";
import { useRef } from "preact/hooks";
import { say } from "../shell/Toast";
import { call, isDropped } from "./client";
import { refresh } from "./read";
import type { Schema } from "./types";

/**
 * A write that is safe to repeat. The same values go with the same op id until the server has
 * answered, so a save whose answer was lost is never made twice.
 */
export function useWrite<Values, Result>(
  send: (values: Values, op_id: string) => Promise<Result>,
  onDone?: (result: Result) => void,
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
    async onSettled(result, error) {
      if (isDropped(error)) return;
      unanswered.current = undefined;
      // It is done only once the page shows it: the next write must start from the new revision.
      await refresh();
      if (!error) onDone?.(result as Result);
    },
  });
}

/** Says what a write did, and offers to take it back. */
export function report({ changed, summary, commit, similar, notes }: Schema["Written"]) {
  const alike = similar.length ? [`Similar to ${similar.join(", ")}.`] : [];
  const waits = changed && !commit ? ["It is not committed yet."] : [];
  say({
    text: changed ? `Done: ${summary}` : "Nothing changed",
    notes: [...alike, ...waits, ...notes],
    undo: commit ? () => call("post", "/api/undo", { body: { commit } }).then(undone) : undefined,
  });
}

function undone(written: Schema["Written"]) {
  say({ text: written.summary });
  void refresh();
}
