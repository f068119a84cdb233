import { useEffect, useRef } from "preact/hooks";
import { go, here } from "../../../address";
import type { Schema } from "../../../api/types";
import { report, useWrite } from "../../../api/write";
import { useDraft, type Draft } from "./draft";
import type { Form } from "./form";

type Written = Schema["Written"];
type Save = { form: Form; send: (op_id: string) => Promise<Written>; request: object };

/** Saves the draft of this name. The editor then closes, unless more was typed meanwhile. */
export function useSaving(name: string) {
  const { keep, settle } = useDraft(name);
  const isOpen = useRef(true);
  useEffect(() => () => void (isOpen.current = false), []);
  const write = useWrite(
    ({ send }: Save, op_id) => send(op_id),
    (written, { form, request }) => {
      // A text that the store already has is not added, and nor are the fields typed with it.
      if ("text" in request && !written.summary.startsWith("Add ")) {
        return report(written, ["No memory was added, so your draft is kept."]);
      }
      const goesOn = settle(form, written);
      const notes = goesOn ? ["What you typed meanwhile is not saved yet."] : [];
      report(written, notes);
      if (isOpen.current) {
        go(here({ id: written.id, pane: goesOn ? "edit" : null }), { replace: true });
      }
    },
  );
  function save<Request extends object>(
    draft: Draft,
    request: Request,
    send: (body: Request & { op_id: string }) => Promise<Written>,
  ) {
    keep(draft);
    write.mutate({ form: draft.form, request, send: (op_id) => send({ ...request, op_id }) });
  }
  return { write, save };
}
