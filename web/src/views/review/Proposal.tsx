import { Check, X } from "lucide-preact";
import { call } from "../../api/client";
import type { Schema } from "../../api/types";
import { report } from "../../api/write";
import { Action } from "../../parts/Action";
import { Sentence } from "../../parts/Sentence";
import { say } from "../../shell/Toast";
import { capitalised, spaced } from "../../words";
import { Exhibit } from "./Exhibit";

const MOST_SHOWN = 4;
/** The page has a button for what such a sentence offers. */
const COMMAND_HINT = / [^.`]*`gitmem [^`]*`\.$/;
const NAMES: Record<string, string> = { conflict: "Likely conflict", stale: "Cited code changed" };

export function Proposal({ of: { key, kind, ids, reason, action } }: { of: Schema["Proposal"] }) {
  const name = NAMES[kind] ?? capitalised(spaced(kind));
  // Long ids that differ in a word are hard to tell apart, so the sentences go by letters.
  const letters = new Map(
    ids.length > 1 ? [..."ABCD"].flatMap((letter, at) => (ids[at] ? [[ids[at], letter]] : [])) : [],
  );
  const lettered = (text: string) =>
    text.replaceAll(/\S*\/\S*[^\s.,;:]/g, (id) => letters.get(id) ?? id);
  return (
    <article class="card proposal" aria-label={`${name}: ${ids[0]}`}>
      <div class="card-body">
        <h3>{name}</h3>
        <p class="muted">
          <Sentence text={lettered(reason)} />
        </p>
      </div>
      <div class="exhibits">
        {ids.slice(0, MOST_SHOWN).map((id) => (
          <Exhibit key={id} id={id} kind={kind} letter={letters.get(id)} />
        ))}
      </div>
      <div class="row wrap verdict">
        <p class="grow">
          {ids.length > MOST_SHOWN && `${ids.length - MOST_SHOWN} more are not shown. `}
          <span class="muted">If accepted: </span>
          <Sentence text={lettered(action).replace(COMMAND_HINT, "")} />
        </p>
        <div class="row">
          <Action
            label="Reject"
            icon={X}
            send={(_, op_id) => call("post", "/api/tidy/reject", { body: { key, op_id } })}
            onDone={() =>
              say({ text: "Rejected", notes: ["It returns only if these memories change."] })
            }
          />
          <Action
            label="Accept"
            icon={Check}
            tone="primary"
            send={(_, op_id) => call("post", "/api/tidy/accept", { body: { key, op_id } })}
            onDone={report}
          />
        </div>
      </div>
    </article>
  );
}
