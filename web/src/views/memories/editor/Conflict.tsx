import { createTwoFilesPatch } from "diff";
import { useEffect, useRef } from "preact/hooks";
import { Button } from "../../../parts/Button";
import { Diff } from "../../../parts/Diff";
import { Notice } from "../../../parts/Notice";
import type { Draft } from "./draft";
import type { Form } from "./form";
import { rebased } from "./rebase";

type Props = { draft: Draft; theirs: Form; refusal: Error | null; onRebase: (form: Form) => void };

const between = (old: string, now: string) =>
  createTwoFilesPatch("", "", `${old.trimEnd()}\n`, `${now.trimEnd()}\n`, "", "", { context: 2 });

/** Someone else changed the memory under a draft. Nothing is saved until the user has seen how. */
export function Conflict({ draft, theirs, refusal, onRebase }: Props) {
  const { form, clashes } = rebased(draft.base, draft.form, theirs);
  const panel = useRef<HTMLElement>(null);
  useEffect(() => {
    if (refusal) panel.current?.focus();
  }, [refusal]);
  return (
    <section class="stack conflict" aria-label="Conflict" tabIndex={-1} ref={panel}>
      <Notice tone={refusal ? "danger" : "warning"}>
        <strong>
          {refusal
            ? `Not saved: ${refusal.message}`
            : "Someone changed this memory while you were editing"}
        </strong>
        <p>Your draft is kept below.</p>
      </Notice>
      <h3>What they changed</h3>
      <Diff unified={between(draft.base.file, theirs.file)} />
      {clashes.map((key) => (
        <>
          <h3>You both changed the {key === "body" ? "text" : key}: from theirs to yours</h3>
          <Diff unified={between(theirs[key], form[key])} />
        </>
      ))}
      <div class="row wrap">
        <Button tone="primary" onClick={() => onRebase(form)}>
          {clashes.length ? "Keep mine where we differ" : "Merge their change into my draft"}
        </Button>
        <Button onClick={() => onRebase(theirs)}>Drop my draft and start from theirs</Button>
      </div>
    </section>
  );
}
