import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import { call } from "../../../api/client";
import { Button } from "../../../parts/Button";
import { useSettled } from "../../../parts/Controls";
import { Between } from "../../../parts/Diff";
import { Loaded } from "../../../parts/Loaded";
import { Notice } from "../../../parts/Notice";
import { Sentence } from "../../../parts/Sentence";
import { Discarding } from "./Discarding";
import type { Draft } from "./draft";
import { differ, type Form } from "./form";

type Props = { draft: Draft; saved: Form; refusal: Error | null; onRebase: (form: Form) => void };

/** Someone else changed the memory under a draft. Nothing is saved until the user has seen how. */
export function Conflict({ draft: { base, form }, saved, refusal, onRebase }: Props) {
  const body = { base, draft: useSettled(form), saved };
  const merge = useQuery({
    queryKey: ["merge", body],
    queryFn: () => call("post", "/api/merge", { body }),
    placeholderData: keepPreviousData,
  });
  // The merge of an earlier draft would drop what was typed since.
  const merged = merge.isPlaceholderData || differ(body.draft, form) ? undefined : merge.data;
  return (
    <section class="stack conflict" aria-label="Conflict">
      <Notice tone={refusal ? "danger" : "warning"} focusOn={refusal}>
        <strong>
          {refusal
            ? `Not saved: ${refusal.message}`
            : "Someone changed this memory while you were editing"}
        </strong>
        <p>Your draft is kept below.</p>
      </Notice>
      <h3>What they changed</h3>
      <Between old={base.file} now={saved.file} />
      <Loaded read={merge}>
        {({ conflicts }) =>
          conflicts.length > 0 && (
            <div>
              <h3>Where you both made changes</h3>
              {conflicts.map((conflict) => (
                <p>
                  <Sentence text={conflict} />
                </p>
              ))}
              <p class="muted">
                Merging keeps your value of a field, and both versions of a line, yours first. Put
                the text right before you save.
              </p>
            </div>
          )
        }
      </Loaded>
      <div class="row wrap">
        <Button tone="primary" busy={!merged} onClick={() => merged && onRebase(merged.form)}>
          Merge their change into my draft
        </Button>
        <Discarding label="Drop my draft and start from theirs" onDiscard={() => onRebase(saved)} />
      </div>
    </section>
  );
}
