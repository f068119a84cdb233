import { ThumbsDown, ThumbsUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import type { Schema } from "../../api/types";
import { Action } from "../../parts/Action";
import { Badge, State } from "../../parts/Badge";
import { Button } from "../../parts/Button";
import { WithCode } from "../../parts/Sentence";
import { say } from "../../shell/Toast";
import type { Place } from "./places";

const AT_FIRST = 8;
const DEPTHS = new Map([
  ["always", "always told"],
  ["full", "in full"],
  ["named", "by name"],
]);

/** What an agent was told: how much of each memory, and why. */
export function Told({ memories, place }: { memories: Schema["Told"][]; place: Place }) {
  const [most, setMost] = useState(AT_FIRST);
  return (
    <ul class="told">
      {memories.slice(0, most).map(({ id, title, depth, why, noise }) => (
        <li key={id} class="row wrap">
          <div class="grow">
            <a href={place?.addressOf(id)} title={id} dir="auto">
              {title ?? id}
            </a>{" "}
            {title === null && <State of="deleted" />}
            {noise > 0 && <Badge tone="warning">noise{noise > 1 && ` × ${noise}`}</Badge>}
            <p class="muted small">
              <Badge>{DEPTHS.get(depth) ?? depth}</Badge> <WithCode text={why} />
            </p>
          </div>
          {place && title !== null && (
            <div class="row">
              {noise > 0 && <Verdict {...{ id, title }} store={place.key} irrelevant={false} />}
              <Verdict {...{ id, title }} store={place.key} irrelevant />
            </div>
          )}
        </li>
      ))}
      {memories.length > most && (
        <li>
          <Button tone="quiet" onClick={() => setMost(Infinity)}>
            Show {memories.length - most} more
          </Button>
        </li>
      )}
    </ul>
  );
}

type Props = { id: string; title: string; store?: string; irrelevant: boolean };

function Verdict({ id, title, store, irrelevant }: Props) {
  const label = irrelevant ? "Mark as noise" : "It helps after all";
  function report({ faded, notes }: Schema["Used"]) {
    if (!irrelevant) return say({ text: `No longer marked as noise: ${id}`, notes });
    const effect = faded
      ? "It has faded, so agents get it only when they ask."
      : "It ranks lower in this clone. After a few such marks, agents get it only when they ask.";
    say({ text: `Marked as noise: ${id}`, notes: notes.length ? notes : [effect] });
  }
  return (
    <Action
      label={label}
      aria-label={`${label}: ${title}`}
      icon={irrelevant ? ThumbsDown : ThumbsUp}
      tone="quiet"
      send={(_, op_id) =>
        call("post", "/api/used/{id}", { id, store, body: { irrelevant, op_id } })
      }
      onDone={report}
    />
  );
}
