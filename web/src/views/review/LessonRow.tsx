import { Check, Pencil, X } from "lucide-preact";
import { to, toMemory } from "../../address";
import { useCanWrite } from "../../api/read";
import type { Schema } from "../../api/types";
import { Badge, TypeLabel } from "../../parts/Badge";
import { Button } from "../../parts/Button";
import { Time } from "../../parts/Facts";
import { MemoryLinks } from "../../parts/MemoryLink";
import { WithCode } from "../../parts/Sentence";
import { useDrafts } from "../memories/editor/draft";

export type Verdict = "accept" | "reject";

type Props = {
  of: Schema["Lesson"];
  chosen: boolean;
  onToggle: () => void;
  onCorrect: () => void;
  onDecide: (verdict: Verdict) => void;
};

/** A learned memory, beside the words that it rests on. */
export function LessonRow({ of, chosen, onToggle, onCorrect, onDecide }: Props) {
  const { id, title, text, type, quote, speaker, host, time, session, replaces } = of;
  const canWrite = useCanWrite();
  const hasDraft = useDrafts().has(id);
  return (
    <li class="lesson" tabIndex={0} aria-label={title}>
      <div class="row top">
        {canWrite && (
          <label class="tick">
            <input
              type="checkbox"
              aria-label={`Select: ${title}`}
              checked={chosen}
              onChange={onToggle}
            />
          </label>
        )}
        <div class="stack grow">
          <a href={toMemory(id)} dir="auto">
            <strong>{title}</strong>
          </a>
          {text !== title && (
            <p class="lesson-text" dir="auto">
              <WithCode text={text} />
            </p>
          )}
          <div class="row wrap meta">
            <TypeLabel type={type} />
            {hasDraft && <Badge tone="warning">your correction is not saved</Badge>}
            {replaces.length > 0 && (
              <>
                contradicts <MemoryLinks ids={replaces} />
              </>
            )}
          </div>
        </div>
      </div>
      <figure class="stack">
        <blockquote dir="auto">
          {quote || <em>Its session was forgotten, with the quote.</em>}
        </blockquote>
        <figcaption class="row wrap meta">
          <span>
            {speaker === "person" ? "You, to" : "The agent, in"} {host}
          </span>
          <Time of={time} />
          {quote && <a href={to("/sessions", { id: session })}>Open the session</a>}
        </figcaption>
      </figure>
      {canWrite && (
        <div class="row top end">
          <Button
            icon={X}
            title="Deletes it, and it is not learned again"
            onClick={() => onDecide("reject")}
          >
            Reject
          </Button>
          <Button icon={Pencil} onClick={onCorrect}>
            Correct
          </Button>
          <Button
            icon={Check}
            title="It counts as reviewed by you"
            onClick={() => onDecide("accept")}
          >
            Accept
          </Button>
        </div>
      )}
    </li>
  );
}
