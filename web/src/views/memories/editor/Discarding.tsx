import { useState } from "preact/hooks";
import { Button } from "../../../parts/Button";
import { Dialog } from "../../../parts/Dialog";

/** A button that throws a draft away, after asking. */
export function Discarding({ label, onDiscard }: { label: string; onDiscard: () => void }) {
  const [asking, setAsking] = useState(false);
  const close = () => setAsking(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>{label}</Button>
      {asking && (
        <Dialog title="Discard your draft?" onClose={close}>
          <div class="stack">
            <p class="muted">What you typed is not saved, and cannot be brought back.</p>
            <div class="row end">
              <Button autofocus onClick={close}>
                Keep editing
              </Button>
              <Button tone="danger" onClick={onDiscard}>
                Discard
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}
