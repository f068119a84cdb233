import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { go, here } from "../../../address";
import { hasCode, isDropped } from "../../../api/client";
import { Button } from "../../../parts/Button";
import { Switch } from "../../../parts/Controls";
import { WriteError } from "../../../parts/Notice";
import { Discarding } from "./Discarding";
import type { Draft } from "./draft";
import { Fields } from "./Fields";
import { differ } from "./form";
import { Preview } from "./Preview";

type Props = {
  heading: string;
  /** None for a new memory. */
  id?: string;
  /** A header that does not parse can be mended only in the file. */
  broken?: boolean;
  draft: Draft;
  /** Null discards the draft. */
  onChange: (draft: Draft | null) => void;
  write: { error: Error | null; isPending: boolean };
  onSave: (intent: { reason: string; allow_secret: boolean }) => void;
  children?: ComponentChildren;
};

export function Editor({ heading, id, broken, draft, onChange, write, onSave, children }: Props) {
  const { base, form, reason = "" } = draft;
  const changed = differ(base, form);
  const [wantsFile, setWantsFile] = useState(broken || form.file !== base.file);
  const wholeFile = changed ? form.file !== base.file : wantsFile;
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => element.current?.querySelector("textarea")?.focus({ preventScroll: true }), []);

  function submit(event: Event) {
    event.preventDefault();
    if (!write.isPending) onSave({ reason, allow_secret: false });
  }
  function saveOnShortcut(event: KeyboardEvent) {
    // An input method takes Enter for itself while it composes.
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.isComposing) {
      element.current?.requestSubmit();
    }
  }
  function discard() {
    go(here({ pane: null }), { replace: true });
    onChange(null);
  }
  const saveAnyway = hasCode(write.error, "secret") && (
    <Button onClick={() => onSave({ reason, allow_secret: true })}>It is no secret: save</Button>
  );
  return (
    <form
      class="editor"
      ref={element}
      aria-label={heading}
      onSubmit={submit}
      onKeyDown={saveOnShortcut}
    >
      <div class="editor-body">
        <div class="row wrap">
          <h2 class="grow lead">{heading}</h2>
          {id && (
            <fieldset disabled={changed} title="Choose before you change anything">
              <Switch label="Edit the whole file" value={wholeFile} onChange={setWantsFile} />
            </fieldset>
          )}
        </div>
        {children}
        <div class="editor-panes">
          <Fields
            form={form}
            isNew={!id}
            wholeFile={wholeFile}
            onChange={(form) => onChange({ ...draft, form })}
          />
          <Preview id={id} draft={draft} wholeFile={wholeFile} />
        </div>
      </div>
      <div class="stack editor-foot">
        <WriteError error={write.error} action={saveAnyway} />
        <div class="row">
          <input
            class="grow"
            aria-label="Reason"
            placeholder="Reason (optional)"
            value={reason}
            onInput={(event) => onChange({ ...draft, reason: event.currentTarget.value })}
          />
          {changed ? (
            <Discarding label="Discard" onDiscard={discard} />
          ) : (
            <Button onClick={discard}>Cancel</Button>
          )}
          <Button type="submit" tone="primary" busy={write.isPending} title="Ctrl+Enter">
            {isDropped(write.error) ? "Try again" : "Save"}
          </Button>
        </div>
      </div>
    </form>
  );
}
