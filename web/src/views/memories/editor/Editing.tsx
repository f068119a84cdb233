import { FilePlus } from "lucide-preact";
import { call, hasCode, isDropped } from "../../../api/client";
import type { Schema } from "../../../api/types";
import { Button } from "../../../parts/Button";
import type { Read } from "../../../parts/Loaded";
import { ErrorNotice, Notice } from "../../../parts/Notice";
import { Undelete } from "../Undelete";
import { Conflict } from "./Conflict";
import { useDraft, type Draft } from "./draft";
import { Editor } from "./Editor";
import { additionOf, changes, differ, editOf } from "./form";
import { useSaving } from "./useSaving";

/** `name` is the draft's. There is a draft, or `read` has data, or both. */
export function Editing({ name, read }: { name: string; read: Read<Schema["Detail"]> }) {
  const latest = read.data?.rendered;
  const id = latest?.id ?? name;
  const { kept, keep } = useDraft(name);
  const draft = latest ? following(latest, kept) : kept!;
  const { base, form, revision } = draft;
  const { write, save } = useSaving(name);
  const isLost = hasCode(read.error, "not-found");
  const isGone = isLost || read.data?.memory === null;
  // While a save is unanswered, the change that is seen may be that save.
  const isSettled = !write.isPending && !isDropped(write.error);
  const overtaken = latest && !isGone && latest.revision !== revision && isSettled;
  const refused = hasCode(write.error, "stale-revision");
  const wasGone = hasCode(write.error, "deleted", "not-found");
  const isExplainedAbove = (refused && overtaken) || wasGone;

  function saveEdit(intent: object) {
    const lineEnd = latest?.text?.match(/\r\n?|\n/)?.[0] ?? "\n";
    save(draft, { ...editOf(base, form, lineEnd), ...intent, if_revision: revision }, (body) =>
      call("patch", "/api/memories/{id}", { id, body }),
    );
  }
  function saveAsNew() {
    const addition = form.file === base.file ? additionOf(form) : { text: form.file };
    save(draft, { ...addition, reason: draft.reason }, (body) =>
      call("post", "/api/memories", { body }),
    );
  }
  return (
    <Editor
      heading={`Edit ${id}`}
      id={id}
      broken={latest?.problems.some((problem) => problem.severity === "error")}
      draft={draft}
      onChange={keep}
      write={isExplainedAbove ? { ...write, error: null } : write}
      onSave={saveEdit}
    >
      {read.error && !isLost && <ErrorNotice error={read.error} retry={read.refetch} />}
      {isGone && (
        <Notice tone={wasGone ? "danger" : "warning"} focusOn={wasGone && write.error}>
          <strong>{wasGone ? "Not saved: this" : "This"} memory was deleted</strong>
          <p>Your draft is kept below.{isLost && " History does not have the memory."}</p>
          <div class="row wrap">
            {latest && !isLost && <Undelete of={latest} label="Restore it and keep editing" />}
            <Button icon={FilePlus} busy={write.isPending} onClick={saveAsNew}>
              Save the draft as a new memory
            </Button>
          </div>
        </Notice>
      )}
      {overtaken && (
        <Conflict
          draft={draft}
          saved={latest.form}
          refusal={refused ? write.error : null}
          onRebase={(form) => {
            write.reset();
            keep({ ...draft, revision: latest.revision, base: latest.form, form });
          }}
        />
      )}
    </Editor>
  );
}

/** The draft on the memory as it is now, unless that has changed under something typed. */
function following({ revision, form: base }: Schema["Rendered"], kept?: Draft): Draft {
  if (kept && kept.revision !== revision && differ(kept.base, kept.form)) return kept;
  return { ...kept, revision, base, form: { ...base, ...(kept && changes(kept.base, kept.form)) } };
}
