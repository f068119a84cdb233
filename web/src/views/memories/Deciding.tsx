// A question about one memory. Its dialog is the page's, not the button's, so that it stays open
// when someone else changes or deletes the memory, and can show the way forward.

import { useEffect, useState } from "preact/hooks";
import { useAddress } from "../../address";
import { hasCode } from "../../api/client";
import { useCanWrite, useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { report, useWrite } from "../../api/write";
import { Cell } from "../../cell";
import { Confirmation, type Look, type Question } from "../../parts/Action";
import { Button } from "../../parts/Button";
import { Dialog } from "../../parts/Dialog";
import { Between } from "../../parts/Diff";
import { Notice } from "../../parts/Notice";
import { CitedCode, staleSources } from "./Sources";
import { Undelete } from "./Undelete";

type Detail = Schema["Detail"];

/** What the user had on screen, and so agreed to. */
export type Agreed = {
  id: string;
  detail: Detail;
  intent: { reason: string; op_id: string; if_revision: string };
};

type Decision = Look & {
  about: Detail;
  ask: Question;
  /** Whether the answer is about the cited code too. */
  vouches?: boolean;
  send: (agreed: Agreed) => Promise<Schema["Written"]>;
};

const decision = new Cell<Decision | null>(null);
const close = () => decision.set(null);

export function Decide(props: Decision) {
  if (!useCanWrite()) return null;
  return (
    <Button icon={props.icon} tone={props.tone} onClick={() => decision.set(props)}>
      {props.label}
    </Button>
  );
}

export function DecisionDialog() {
  const asked = decision.use();
  useEffect(() => close, [useAddress().href]);
  return (
    asked && (
      <Dialog title={asked.ask.title} onClose={close}>
        <Deciding {...asked} />
      </Dialog>
    )
  );
}

function Deciding({ about, ask, label, vouches, send }: Decision) {
  const [seen, setSeen] = useState(about);
  const { id, revision, form } = seen.rendered!;
  const read = useRead("/api/detail/{id}", { id });
  const now = read.data ?? seen;
  const write = useWrite(
    ({ reason, detail }: { reason: string; detail: Detail }, op_id) =>
      send({ id, detail, intent: { reason, op_id, if_revision: revision } }),
    (written) => {
      close();
      report(written);
    },
  );
  const codeOf = (detail: Detail) => JSON.stringify(vouches ? staleSources(detail.cited) : []);
  const textChanged = now.rendered!.revision !== revision || now.rendered!.id !== id;
  const codeChanged = codeOf(now) !== codeOf(seen);
  const cameBack = !seen.memory && now.memory;

  function obstacle() {
    // Until a write is answered, the change that is seen may be that write.
    if (write.isPending || hasCode(write.error, "dropped")) return null;
    if (hasCode(read.error, "not-found")) {
      return (
        <Notice tone="warning">It was deleted meanwhile, and history does not have it.</Notice>
      );
    }
    if (seen.memory && !now.memory) {
      return (
        <Notice tone="warning">
          <strong>This memory was deleted meanwhile</strong>
          <div class="row">
            <Undelete of={now.rendered!} label="Restore it" />
          </div>
        </Notice>
      );
    }
    if (!textChanged && !codeChanged && !cameBack) return null;
    const what = cameBack ? "It was restored" : textChanged ? "It changed" : "Its code changed";
    return (
      <>
        <Notice tone="warning">
          <strong>{what} while this was open</strong>
          {now.rendered!.id !== id && <p>It is now {now.rendered!.id}.</p>}
        </Notice>
        {textChanged && <Between old={form.file} now={now.rendered!.form.file} />}
        {codeChanged && staleSources(now.cited).map((one) => <CitedCode excerpt={one} />)}
        <div class="row">
          <Button
            onClick={() => {
              write.reset();
              setSeen(now);
            }}
          >
            Go on with this version
          </Button>
        </div>
      </>
    );
  }
  const inTheWay = obstacle();
  return (
    <Confirmation
      question={ask}
      label={label}
      obstacle={inTheWay}
      error={inTheWay || hasCode(write.error, "deleted") ? null : write.error}
      busy={write.isPending}
      onConfirm={(reason) => write.mutate({ reason, detail: seen })}
      onCancel={close}
    />
  );
}
