import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { isDropped } from "../../../api/client";
import { Button } from "../../../parts/Button";
import { Switch } from "../../../parts/Controls";
import { WriteError } from "../../../parts/Notice";
import type { Draft } from "./draft";
import { Fields } from "./Fields";
import { changedKeys, type Form } from "./form";
import { Preview } from "./Preview";

type Props = {
  heading: string;
  /** None for a new memory. */
  id?: string;
  /** A header that does not parse can be mended only in the file. */
  broken?: boolean;
  draft: Draft;
  onChange: (form: Form) => void;
  write: { error: Error | null; isPending: boolean };
  onSave: (reason: string) => void;
  onDiscard: () => void;
  children?: ComponentChildren;
};

export function Editor({
  heading,
  id,
  broken,
  draft,
  onChange,
  write,
  onSave,
  onDiscard,
  children,
}: Props) {
  const changed = changedKeys(draft.base, draft.form);
  const [wantsFile, setWantsFile] = useState(broken ?? false);
  const wholeFile = changed.length ? changed.includes("file") : wantsFile;
  const [reason, setReason] = useState("");
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => element.current?.querySelector("textarea")?.focus({ preventScroll: true }), []);

  function submit(event: Event) {
    event.preventDefault();
    if (!write.isPending) onSave(reason);
  }
  function saveOnShortcut(event: KeyboardEvent) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) element.current?.requestSubmit();
  }
  return (
    <form
      class="editor"
      ref={element}
      aria-label={heading}
      onSubmit={submit}
      onKeyDown={saveOnShortcut}
    >
      <div class="row wrap">
        <h2 class="grow">{heading}</h2>
        {id && (
          <fieldset disabled={changed.length > 0} title="Choose before you change anything">
            <Switch label="Edit the whole file" value={wholeFile} onChange={setWantsFile} />
          </fieldset>
        )}
      </div>
      {children}
      <div class="editor-panes">
        <Fields form={draft.form} isNew={!id} wholeFile={wholeFile} onChange={onChange} />
        <Preview id={id} draft={draft} wholeFile={wholeFile} />
      </div>
      <div class="stack editor-foot">
        <WriteError error={write.error} />
        <div class="row wrap">
          <input
            class="grow"
            aria-label="Reason"
            placeholder="Reason (optional)"
            onInput={(event) => setReason(event.currentTarget.value)}
          />
          <Button onClick={onDiscard}>{changed.length ? "Discard" : "Cancel"}</Button>
          <Button type="submit" tone="primary" busy={write.isPending} title="Ctrl+Enter">
            {isDropped(write.error) ? "Try again" : "Save"}
          </Button>
        </div>
      </div>
    </form>
  );
}
