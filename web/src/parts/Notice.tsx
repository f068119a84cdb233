import { CircleAlert, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Failure, isDropped } from "../api/client";
import { Button } from "./Button";
import { Hint, Sentence } from "./Sentence";

const ICONS = { info: Info, warning: TriangleAlert, danger: CircleAlert };

type Props = {
  tone: keyof typeof ICONS;
  action?: ComponentChildren;
  /** Each new value takes the focus here, as for a refusal that would else be out of sight. */
  focusOn?: unknown;
  children: ComponentChildren;
};

export function Notice({ tone, action, focusOn, children }: Props) {
  const Icon = ICONS[tone];
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (focusOn) element.current?.focus();
  }, [focusOn]);
  return (
    <div
      class={`notice ${tone}`}
      role={tone === "danger" ? "alert" : undefined}
      tabIndex={focusOn ? -1 : undefined}
      ref={element}
    >
      <Icon />
      <div class="grow">{children}</div>
      {action}
    </div>
  );
}

type Failed = { error: Error; retry?: () => unknown; action?: ComponentChildren };

export function ErrorNotice({ error, retry, action }: Failed) {
  return (
    <Notice tone="danger" action={retry && <Button onClick={() => retry()}>Try again</Button>}>
      <strong>
        <Sentence text={error.message} />
      </strong>
      {error instanceof Failure && <Hint text={error.hint} />}
      {action && <div class="row">{action}</div>}
    </Notice>
  );
}

export function WriteError({ error, action }: { error: Error | null; action?: ComponentChildren }) {
  if (!isDropped(error)) return error && <ErrorNotice error={error} action={action} />;
  return (
    <Notice tone="danger">
      <strong>The connection dropped before the server answered</strong>
      <p>It may have been saved. Trying again is safe: it is never saved twice.</p>
    </Notice>
  );
}
