import { go, here } from "../../../address";
import { call } from "../../../api/client";
import type { Schema } from "../../../api/types";
import { report, useWrite } from "../../../api/write";
import { useDraft } from "./draft";
import { Editor } from "./Editor";
import { BLANK, headerChanges, listed } from "./form";

export function Adding() {
  const { draft, keep, forget } = useDraft("", { revision: "", base: BLANK, form: BLANK });
  const { form } = draft;
  const write = useWrite(
    (body: Schema["Add"], op_id) => call("post", "/api/memories", { body: { ...body, op_id } }),
    (written) => {
      report(written);
      close(written.id);
    },
  );
  function close(id?: string | null) {
    forget();
    go(here(id ? { pane: null, id } : { pane: null }), { replace: true });
  }
  function save(reason: string) {
    const { set } = headerChanges(BLANK, form);
    write.mutate({ text: form.body, set, cite: listed(form.sources, "\n"), reason });
  }
  return (
    <Editor
      heading="Add a memory"
      draft={draft}
      onChange={(form) => keep({ ...draft, form })}
      write={write}
      onSave={save}
      onDiscard={() => close()}
    />
  );
}
