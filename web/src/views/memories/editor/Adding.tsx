import { call } from "../../../api/client";
import { NEW, useDraft } from "./draft";
import { Editor } from "./Editor";
import { additionOf, BLANK } from "./form";
import { useSaving } from "./useSaving";

export function Adding() {
  const { kept, keep } = useDraft(NEW);
  const draft = kept ?? { revision: "", base: BLANK, form: BLANK };
  const { write, save } = useSaving(NEW);
  return (
    <Editor
      heading="Add a memory"
      draft={draft}
      onChange={keep}
      write={write}
      onSave={(intent) =>
        save(draft, { ...additionOf(draft.form), ...intent }, (body) =>
          call("post", "/api/memories", { body }),
        )
      }
    />
  );
}
