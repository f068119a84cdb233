import { Eye, EyeOff, Pencil } from "lucide-preact";
import type { ComponentType } from "preact";
import { here } from "../../address";
import { call, storeOf } from "../../api/client";
import { refresh, useCanWrite, useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { report } from "../../api/write";
import { hintForPage } from "../../hints";
import { Action } from "../../parts/Action";
import { Sentence } from "../../parts/Sentence";
import { say } from "../../shell/Toast";
import { capitalised, spaced } from "../../words";
import { Accept, Retire } from "../memories/Actions";
import { isGone, staleSources } from "../memories/Sources";
import { Exhibit } from "./Exhibit";
import { MinorChanges } from "./MinorChanges";
import { Sides } from "./Sides";

const MOST_SHOWN = 4;
const NAMES: Record<string, string> = {
  conflict: "Likely conflict",
  stale: "Cited code changed",
  minor: "Minor code changes",
};

export function Proposal({ of, hidden }: { of: Schema["Proposal"]; hidden?: boolean }) {
  const { key, kind, ids, reason, action, label } = of;
  const name = NAMES[kind] ?? capitalised(spaced(kind));
  const first = ids[0]!;
  // Long ids that differ in a word are hard to tell apart, so the sentences go by letters.
  const letters = new Map(
    ids.length > 1 ? [..."ABCD"].flatMap((letter, at) => (ids[at] ? [[ids[at], letter]] : [])) : [],
  );
  const lettered = (text: string) =>
    text.replaceAll(/\S*\/\S*[^\s.,;:]/g, (id) => letters.get(id) ?? id);
  // A clash of names has two memories in place of two sides, and its sentence is about the names.
  const isMerge = kind === "sync-conflict";
  return (
    <article class="card proposal" aria-label={`${name}: ${first}`}>
      <div class="card-body">
        <h3>{name}</h3>
        <p class="muted">
          <Sentence text={isMerge ? reason : lettered(reason)} />
        </p>
      </div>
      {kind === "minor" ? (
        <MinorChanges ids={ids} />
      ) : (
        <div class="exhibits">
          {ids.slice(0, MOST_SHOWN).map((id) => (
            <Exhibit key={id} id={id} letter={letters.get(id)} withCode={kind === "stale"} />
          ))}
        </div>
      )}
      {isMerge && ids.length === 1 && <Sides id={first} />}
      <div class="row wrap verdict">
        <p class="grow muted">
          {kind !== "minor" &&
            ids.length > MOST_SHOWN &&
            `${ids.length - MOST_SHOWN} more are not shown. `}
          {kind === "stale" && <strong>{label}: </strong>}
          <Sentence text={hintForPage(lettered(action))} />
        </p>
        {hidden ? <Unhide proposal={key} /> : <Hide proposal={key} />}
        {kind === "stale" && <WithDetail id={first} Part={Retire} />}
        <Action
          label={label}
          tone={kind === "stale" || isMerge ? undefined : "primary"}
          send={(_, op_id) => call("post", "/api/tidy/accept", { body: { key, op_id } })}
          onDone={report}
        />
        {kind === "stale" && <WithDetail id={first} Part={StillHolds} />}
      </div>
    </article>
  );
}

type Detailed = { detail: Schema["Detail"] };

function WithDetail({ id, Part }: { id: string; Part: ComponentType<Detailed> }) {
  const detail = useRead("/api/detail/{id}", { id }).data;
  return detail?.memory ? <Part detail={detail} /> : null;
}

function StillHolds({ detail }: Detailed) {
  if (!useCanWrite()) return null;
  // Code that is gone cannot be pinned anew, so accepting would leave the card as it is.
  return staleSources(detail.cited).every(isGone) ? (
    <a class="button primary" href={here({ id: detail.memory!.id, pane: "edit" })}>
      <Pencil /> Correct its sources
    </a>
  ) : (
    <Accept detail={detail} label="It still holds" title="This memory still holds" tone="primary" />
  );
}

const Hide = ({ proposal: key }: { proposal: string }) => (
  <Action
    label="Hide"
    icon={EyeOff}
    tone="quiet"
    send={(_, op_id) => call("post", "/api/tidy/reject", { body: { key, op_id } })}
    onDone={(written) =>
      say({
        text: "Hidden in this clone",
        tone: "plain",
        notes: written.notes,
        undo: () =>
          call("post", "/api/tidy/unhide", { store: storeOf(written), body: { key } }).then(
            refresh,
          ),
      })
    }
  />
);

const Unhide = ({ proposal: key }: { proposal: string }) => (
  <Action
    label="Bring it back"
    icon={Eye}
    send={(_, op_id) => call("post", "/api/tidy/unhide", { body: { key, op_id } })}
    onDone={() => say({ text: "It waits for review again", tone: "plain" })}
  />
);
