import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Cell } from "../cell";
import { Button, IconButton } from "../parts/Button";
import { Hint, Sentence } from "../parts/Sentence";

type Message = {
  text: string;
  /** By default `good`. A warning or a failure stays until it is dismissed. */
  tone?: "good" | "plain" | "warning" | "danger";
  notes?: string[];
  undo?: () => Promise<void>;
  link?: { href: string; label: string };
};

const SHOWN_MS = 8000;
const message = new Cell<Message | null>(null);

export const say = (said: Message) => message.set(said);

export function complain(error: Error & { hint?: string }) {
  say({ text: error.message, notes: error.hint ? [error.hint] : [], tone: "danger" });
}

export function Toast() {
  const said = message.use();
  const [held, setHeld] = useState(false);
  const tone = said?.tone ?? "good";
  const dismiss = () => {
    setHeld(false);
    message.set(null);
  };
  useEffect(() => {
    const passes = tone === "good" || tone === "plain";
    const timer = said && passes && !held ? setTimeout(dismiss, SHOWN_MS) : 0;
    return () => clearTimeout(timer);
  }, [said, held]);
  return (
    <div role="status">
      {said && (
        <div
          class={`toast ${tone}`}
          onPointerEnter={() => setHeld(true)}
          onPointerLeave={() => setHeld(false)}
          onFocusIn={() => setHeld(true)}
        >
          <div class="grow">
            <strong>
              <Sentence text={said.text} />
            </strong>
            {said.notes?.map((note) => (
              <Hint class="muted" text={note} />
            ))}
          </div>
          {said.link && (
            <a class="button" href={said.link.href} onClick={dismiss}>
              {said.link.label}
            </a>
          )}
          {said.undo && (
            <Button
              onClick={() => {
                dismiss();
                said.undo?.().catch(complain);
              }}
            >
              Undo
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
