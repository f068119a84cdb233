import { ArchiveRestore } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { report } from "../../api/write";
import { Action } from "../../parts/Action";
import { Diff } from "../../parts/Diff";
import { Loaded } from "../../parts/Loaded";
import { Pager, usePaging } from "../../parts/Pager";
import { dated } from "../../words";
import { Change } from "./Changes";
import { Reading } from "./Reading";

/** `revision` is the memory's now. A deleted one has none. */
type Subject = { id: string; revision?: string };

export function History(subject: Subject) {
  const paging = usePaging(10);
  const { limit, offset } = paging;
  const read = useRead("/api/log", { id: subject.id, limit, offset }, { keep: true });
  return (
    <Loaded read={read}>
      {({ results, total }) => (
        <>
          {!total && <p class="muted">No commit holds this memory yet.</p>}
          <ol class="timeline">
            {results.map((entry, index) => (
              <Version
                key={entry.commit}
                {...subject}
                entry={entry}
                latest={index + offset === 0}
              />
            ))}
          </ol>
          <Pager total={total} {...paging} />
        </>
      )}
    </Loaded>
  );
}

function Version({
  id,
  revision,
  entry,
  latest,
}: Subject & { entry: Schema["LogEntry"]; latest: boolean }) {
  const [shown, show] = useState(latest ? "Diff" : "");
  const { commit } = entry;
  const hasText = entry.action !== "rm" && !(latest && !revision);
  return (
    <li class="stack">
      <div class="row wrap top">
        <Change entry={entry} />
        {commit && (
          <div class="row">
            {hasText && !latest && (
              <RestoreVersion
                {...{ id, revision }}
                at={commit}
                label="Restore"
                tone="quiet"
                explanation={`A new commit brings back the text of ${dated(entry.time)}. History keeps all that came after.`}
              />
            )}
            <div class="segments">
              {(hasText ? ["Diff", "Snapshot"] : ["Diff"]).map((name) => (
                <button
                  aria-pressed={shown === name}
                  onClick={() => show(shown === name ? "" : name)}
                >
                  {name}
                </button>
              ))}
            </div>
          </div>
        )}
      </div>
      {commit && shown === "Diff" && <Difference id={id} commit={commit} />}
      {commit && shown === "Snapshot" && <Snapshot id={id} commit={commit} />}
    </li>
  );
}

type Restoring = Subject & { at: string; label: string; explanation: string; tone?: "quiet" };

export const RestoreVersion = ({ id, revision, at, explanation, ...look }: Restoring) => (
  <Action
    {...look}
    icon={ArchiveRestore}
    send={(reason, op_id) =>
      call("post", "/api/restore/{id}", { id, body: { at, reason, op_id, if_revision: revision } })
    }
    onDone={report}
    ask={{ title: "Restore this version", explanation }}
  />
);

function Difference({ id, commit }: { id: string; commit: string }) {
  const read = useRead("/api/diff/{id}", { id, to: commit });
  return <Loaded read={read}>{({ diff }) => <Diff unified={diff} />}</Loaded>;
}

function Snapshot({ id, commit }: { id: string; commit: string }) {
  const read = useRead("/api/rendered/{id}", { id, at: commit });
  return (
    <Loaded read={read}>
      {(rendered) => (
        <div class="sheet">
          <Reading of={rendered} />
        </div>
      )}
    </Loaded>
  );
}
