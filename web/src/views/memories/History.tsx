import { ArchiveRestore } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { Diff } from "../../parts/Diff";
import { Loaded } from "../../parts/Loaded";
import { Pager, usePaging } from "../../parts/Pager";
import { dated } from "../../words";
import { Change } from "./Changes";
import { Decide } from "./Deciding";
import { Reading } from "./Reading";

type Subject = { detail: Schema["Detail"] };

export function History({ detail }: Subject) {
  const paging = usePaging(10);
  const { limit, offset } = paging;
  const read = useRead("/api/log", { id: detail.rendered!.id, limit, offset }, { keep: true });
  return (
    <Loaded read={read}>
      {({ results, total }) => (
        <>
          {!total && <p class="muted">No commit holds this memory yet.</p>}
          <ol class="timeline">
            {results.map((entry, index) => (
              <Version
                key={entry.commit}
                detail={detail}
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
  detail,
  entry,
  latest,
}: Subject & { entry: Schema["LogEntry"]; latest: boolean }) {
  const [shown, show] = useState(latest ? "Diff" : "");
  const { commit } = entry;
  const { id } = detail.rendered!;
  const hasText = entry.action !== "rm" && !(latest && !detail.memory);
  return (
    <li class="stack">
      <div class="row wrap top">
        <Change entry={entry} />
        {commit && (
          <div class="row">
            {hasText && !latest && <RestoreVersion detail={detail} at={commit} time={entry.time} />}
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

const RestoreVersion = ({ detail, at, time }: Subject & { at: string; time: string }) => (
  <Decide
    label="Restore"
    tone="quiet"
    icon={ArchiveRestore}
    about={detail}
    send={({ id, intent }) => call("post", "/api/restore/{id}", { id, body: { at, ...intent } })}
    ask={{
      title: "Restore this version",
      explanation: `A new commit brings back the text of ${dated(time)}. History keeps all that came after.`,
    }}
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
