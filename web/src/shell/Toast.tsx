import { X } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Cell } from "../cell";
import { Button, IconButton } from "../parts/Button";
import { Sentence } from "../parts/Sentence";

type Message = { text: string; notes?: string[]; undo?: () => Promise<void>; failed?: boolean };

const SHOWN_MS = 8000;
const message = new Cell<Message | null>(null);

export const say = (said: Message) => message.set(said);

export function complain(error: Error & { hint?: string }) {
  say({ text: error.message, notes: error.hint ? [error.hint] : [], failed: true });
}

export function Toast() {
  const said = message.use();
  const [held, setHeld] = useState(false);
  const dismiss = () => {
    setHeld(false);
    message.set(null);
  };
  useEffect(() => {
    const timer = said && !said.failed && !held ? setTimeout(dismiss, SHOWN_MS) : 0;
    return () => clearTimeout(timer);
  }, [said, held]);
  return (
    <div role="status">
      {said && (
        <div
          class={said.failed ? "toast danger" : "toast"}
          onPointerEnter={() => setHeld(true)}
          onPointerLeave={() => setHeld(false)}
          onFocusIn={() => setHeld(true)}
        >
          <div class="grow">
            <strong>
              <Sentence text={said.text} />
            </strong>
            {said.notes?.map((note) => (
              <p class="muted">
                <Sentence text={note} />
              </p>
            ))}
          </div>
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
