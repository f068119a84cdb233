import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { isDropped } from "../api/client";
import { useCanWrite } from "../api/read";
import { useWrite } from "../api/write";
import { complain } from "../shell/Toast";
import { Button, type ButtonProps } from "./Button";
import { Dialog } from "./Dialog";
import { WriteError } from "./Notice";

export type Look = Pick<ButtonProps, "icon" | "tone" | "aria-label"> & { label: string };

type Field = { label: string; required?: boolean; placeholder?: string };

export type Question = {
  title: string;
  explanation: ComponentChildren;
  /** What to ask for. By default, a reason that may be left out. */
  field?: Field | null;
  destroys?: boolean;
};

type Props<Result> = Look & {
  send: (answer: string, op_id: string) => Promise<Result>;
  onDone: (result: Result) => void;
  ask?: Question;
};

const REASON: Field = { label: "Reason (optional)" };

/** A button that writes, after asking if it has a question. A read-only server shows none. */
export function Action<Result>({ send, onDone, ask, label, ...look }: Props<Result>) {
  // What was on screen when the question was put is what the user agrees to.
  const [asked, setAsked] = useState<{ send: typeof send }>();
  const write = useWrite(asked?.send ?? send, (result) => {
    setAsked(undefined);
    onDone(result);
  });
  if (!useCanWrite()) return null;

  function start() {
    write.reset();
    if (ask) setAsked({ send });
    else write.mutateAsync("").catch(complain);
  }
  return (
    <>
      <Button {...look} busy={write.isPending} onClick={start}>
        {label}
      </Button>
      {ask && asked && (
        <Dialog title={ask.title} onClose={() => setAsked(undefined)}>
          <Confirmation
            question={ask}
            label={label}
            error={write.error}
            busy={write.isPending}
            onConfirm={write.mutate}
            onCancel={() => setAsked(undefined)}
          />
        </Dialog>
      )}
    </>
  );
}

export function Confirmation(props: {
  question: Question;
  label: string;
  /** What must be dealt with before it can be confirmed. */
  obstacle?: ComponentChildren;
  error: Error | null;
  busy: boolean;
  onConfirm: (answer: string) => void;
  onCancel: () => void;
}) {
  const [answer, setAnswer] = useState("");
  const { explanation, field = REASON, destroys } = props.question;
  function confirm(event: Event) {
    event.preventDefault();
    if (!props.obstacle && !props.busy) props.onConfirm(answer);
  }
  return (
    <form class="stack" onSubmit={confirm}>
      <div class="muted">{explanation}</div>
      {field && (
        <label class="field">
          {field.label}
          <input
            autofocus
            required={field.required}
            placeholder={field.placeholder}
            onInput={(event) => setAnswer(event.currentTarget.value)}
          />
        </label>
      )}
      {props.obstacle}
      <WriteError error={props.error} />
      <div class="row end">
        <Button onClick={props.onCancel}>Cancel</Button>
        <Button
          type="submit"
          tone={destroys ? "danger" : "primary"}
          busy={props.busy}
          unavailable={!!props.obstacle}
        >
          {isDropped(props.error) ? "Try again" : props.label}
        </Button>
      </div>
    </form>
  );
}
