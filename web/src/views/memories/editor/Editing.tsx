import type { ComponentChildren } from "preact";
import { go, here } from "../../../address";
import { call, Failure, isDropped } from "../../../api/client";
import type { Schema } from "../../../api/types";
import { report, useWrite } from "../../../api/write";
import { Notice } from "../../../parts/Notice";
import { Conflict } from "./Conflict";
import { useDraft } from "./draft";
import { Editor } from "./Editor";
import { changedKeys, editOf, formOf } from "./form";

type Props = { latest: Schema["Rendered"]; deleted: boolean; children: ComponentChildren };

export function Editing({ latest, deleted, children }: Props) {
  const { id, revision } = latest;
  const theirs = formOf(latest);
  const fresh = { revision, base: theirs, form: theirs };
  const { draft: kept, keep, forget } = useDraft(id, fresh);
  // Until something is typed there is nothing to lose by following the file.
  const draft = changedKeys(kept.base, kept.form).length ? kept : fresh;
  const write = useWrite(
    (body: Schema["Edit"], op_id) =>
      call("patch", "/api/memories/{id}", { id, body: { ...body, op_id } }),
    (written) => {
      report(written);
      close();
    },
  );
  function close() {
    forget();
    go(here({ pane: null }), { replace: true });
  }
  function save(reason: string) {
    const lineEnd = latest.text?.match(/\r\n?|\n/)?.[0] ?? "\n";
    write.mutate({
      ...editOf(draft.base, draft.form, lineEnd),
      reason,
      if_revision: draft.revision,
    });
  }
  // While a save is unanswered, the change that is seen may be that save.
  const overtaken = draft.revision !== revision && !write.isPending && !isDropped(write.error);
  const refused = write.error instanceof Failure && write.error.code === "stale-revision";
  return (
    <Editor
      heading={`Edit ${id}`}
      id={id}
      broken={latest.problems.some((problem) => problem.severity === "error")}
      draft={draft}
      onChange={(form) => keep({ ...draft, form })}
      write={refused && overtaken ? { ...write, error: null } : write}
      onSave={save}
      onDiscard={close}
    >
      {children}
      {deleted && (
        <Notice tone="warning">
          This memory was deleted. Restore it, and your draft can be saved.
        </Notice>
      )}
      {overtaken && (
        <Conflict
          draft={draft}
          theirs={theirs}
          refusal={refused ? write.error : null}
          onRebase={(form) => {
            write.reset();
            keep({ ...fresh, form });
          }}
        />
      )}
    </Editor>
  );
}
