import { CircleAlert, Info, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { Failure, isDropped } from "../api/client";
import { Button } from "./Button";
import { Sentence } from "./Sentence";

const ICONS = { info: Info, warning: TriangleAlert, danger: CircleAlert };

type Props = { tone: keyof typeof ICONS; action?: ComponentChildren; children: ComponentChildren };

export function Notice({ tone, action, children }: Props) {
  const Icon = ICONS[tone];
  return (
    <div class={`notice ${tone}`} role={tone === "danger" ? "alert" : undefined}>
      <Icon />
      <div class="grow">{children}</div>
      {action}
    </div>
  );
}

export function ErrorNotice({ error, retry }: { error: Error; retry?: () => unknown }) {
  return (
    <Notice tone="danger" action={retry && <Button onClick={() => retry()}>Try again</Button>}>
      <strong>
        <Sentence text={error.message} />
      </strong>
      {error instanceof Failure && (
        <p>
          <Sentence text={error.hint} />
        </p>
      )}
    </Notice>
  );
}

export function WriteError({ error }: { error: Error | null }) {
  if (!isDropped(error)) return error && <ErrorNotice error={error} />;
  return (
    <Notice tone="danger">
      <strong>The connection dropped before the server answered</strong>
      <p>It may have been saved. Trying again is safe: it is never saved twice.</p>
    </Notice>
  );
}
