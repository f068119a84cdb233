import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import { call } from "../../../api/client";
import { useSettled } from "../../../parts/Controls";
import { Loaded } from "../../../parts/Loaded";
import { Problems } from "../../../parts/Problems";
import { Connections } from "../Connections";
import { Reading } from "../Reading";
import type { Draft } from "./draft";
import { BLANK } from "./form";

type Props = { id?: string; draft: Draft; wholeFile: boolean };

/** How the draft parses, by the server's own parser. */
export function Preview({ id, draft: { form }, wholeFile }: Props) {
  const text = useSettled(wholeFile ? form.file : form.body);
  const tags = useSettled(wholeFile ? null : form.tags);
  const body = { id, text, tags, whole_file: wholeFile };
  const read = useQuery({
    queryKey: ["preview", body],
    queryFn: () => call("post", "/api/preview", { body }),
    placeholderData: keepPreviousData,
  });
  const header = {
    type: form.type || (id ? "note" : BLANK.type),
    tier: form.tier || "working",
    scope: form.scope || "default scope",
  };
  return (
    <section class="field" aria-label="Preview">
      Preview
      <div class="stack loose sheet" tabIndex={0}>
        <Loaded read={read}>
          {(parsed) => (
            <>
              <Problems of={parsed.problems} />
              <Reading
                of={
                  wholeFile ? parsed : { ...parsed, ...header, title: form.title || parsed.title }
                }
              />
              <Connections memory={{ links: parsed.links, backlinks: [] }} labels={{}} />
            </>
          )}
        </Loaded>
      </div>
    </section>
  );
}
