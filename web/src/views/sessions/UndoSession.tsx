import { useQuery } from "@tanstack/preact-query";
import { Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { currentStore } from "../../address";
import { call } from "../../api/client";
import { refresh, useCanWrite, useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { useWrite } from "../../api/write";
import { Confirmation } from "../../parts/Action";
import { Badge } from "../../parts/Badge";
import { Button } from "../../parts/Button";
import { Dialog } from "../../parts/Dialog";
import { Spinner } from "../../parts/Loaded";
import { ErrorNotice, Notice } from "../../parts/Notice";
import { Sentence } from "../../parts/Sentence";
import { say } from "../../shell/Toast";
import { counted } from "../../words";

type Undone = Schema["UndoneSession"];

const LABEL = "Undo its writes";

const undo = (body: Schema["Undo"]) => call("post", "/api/undo", { body }) as Promise<Undone>;

export function UndoSession({ id }: { id: string }) {
  const [asking, setAsking] = useState(false);
  if (!useCanWrite()) return null;
  return (
    <>
      <Button icon={Undo2} onClick={() => setAsking(true)}>
        {LABEL}
      </Button>
      {asking && <Question id={id} onClose={() => setAsking(false)} />}
    </>
  );
}

function Question({ id, onClose }: { id: string; onClose: () => void }) {
  const offered = useRead("/api/stores", {}).data?.results ?? [];
  const shown = offered.find(({ key }) => key === currentStore()) ?? offered[0];
  const plan = useQuery({
    queryKey: [currentStore(), "undoing", id],
    queryFn: () => undo({ of_session: id, dry_run: true }),
  });
  const write = useWrite(
    (reason: string, op_id) => undo({ of_session: id, reason, op_id }),
    (result) => {
      onClose();
      // The button that had the focus has gone.
      document.querySelector<HTMLElement>(".session-side")?.focus();
      report(result, offered);
    },
  );
  const obstacle = plan.error ? <ErrorNotice error={plan.error} /> : !plan.data && <Spinner />;
  const explanation = plan.data && !plan.error && <Plan of={plan.data} shown={shown?.path} />;
  return (
    <Dialog title="Undo this session's writes?" onClose={onClose}>
      <Confirmation
        question={{ title: LABEL, explanation, destroys: true }}
        label={LABEL}
        obstacle={obstacle}
        error={plan.error ? null : write.error}
        busy={write.isPending}
        onConfirm={write.mutate}
        onCancel={onClose}
      />
    </Dialog>
  );
}

function Plan({ of: { memories, notes }, shown }: { of: Undone; shown?: string }) {
  return (
    <div class="stack">
      <p>History keeps what goes, and later edits to other lines stay.</p>
      <ul class="undone" aria-label="What will change" tabIndex={0}>
        {memories.map(({ id, title, effect, store }) => (
          <li>
            <Badge tone={effect === "deleted" ? "danger" : "plain"}>will be {effect}</Badge>
            <div>
              <span dir="auto">{title}</span>
              <p class="muted small">
                {id}
                {store !== shown && ", in the personal store"}
              </p>
            </div>
          </li>
        ))}
      </ul>
      {notes.map((note) => (
        <Notice tone="warning">
          <Sentence text={note} />
        </Notice>
      ))}
    </div>
  );
}

/** Taking it back is offered only if that reaches every store that changed. */
function report({ changed, ids, writes, notes }: Undone, offered: Schema["OfferedStore"][]) {
  if (!changed) return say({ text: "Nothing changed", tone: "plain", notes });
  const backs = writes.map(({ store, commit }) => ({
    store: offered.find(({ path }) => path === store)?.key,
    body: { commit },
  }));
  async function takeBack() {
    try {
      for (const back of backs) await call("post", "/api/undo", back);
    } finally {
      void refresh();
    }
    say({ text: "The session's writes are back" });
  }
  const waits = writes.some(({ commit }) => !commit) ? ["It is not committed yet."] : [];
  say({
    text: `Undid its writes to ${counted(ids.length, "memory")}${writes.length > 1 ? ", in both stores" : ""}`,
    notes: [...waits, ...notes],
    undo: backs.every(({ store, body }) => store && body.commit) ? takeBack : undefined,
  });
}
