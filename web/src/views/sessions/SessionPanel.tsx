import { Undo2, X } from "lucide-preact";
import { go, here } from "../../address";
import { call } from "../../api/client";
import type { Schema } from "../../api/types";
import { report } from "../../api/write";
import { Action } from "../../parts/Action";
import { State } from "../../parts/Badge";
import { IconButton } from "../../parts/Button";
import { Card, Facts, Time } from "../../parts/Facts";
import { MemoryLinks } from "../../parts/MemoryLink";
import { clipped, counted, dated } from "../../words";
import { originOf } from "./stages";

export function SessionPanel({ session }: { session: Schema["Session"] }) {
  const { id, live, actor, origins, started, last_active, summary, wrote, turns } = session;
  const close = (
    <IconButton icon={X} label="Show all sessions" onClick={() => go(here({ id: null }))} />
  );
  return (
    <div class="session">
      <Card
        title={`Session ${clipped(id, 24)}`}
        aside={
          <>
            {live && <State of="live" />}
            {close}
          </>
        }
      >
        <div class="stack card-body" tabIndex={0}>
          <p>{summary}</p>
          <Facts
            of={{
              Actor: actor,
              Origin: origins.map((origin) => originOf(origin).name).join(", "),
              Started: dated(started),
              "Last active": <Time of={last_active} />,
            }}
          />
          {turns.map((turn) => (
            <Turn of={turn} alone={turns.length === 1} />
          ))}
          {wrote.length > 0 && (
            <Action
              label="Undo its writes"
              icon={Undo2}
              send={(reason, op_id) =>
                call("post", "/api/undo", { body: { of_session: id, reason, op_id } })
              }
              onDone={report}
              ask={{
                title: "Undo this session's writes?",
                explanation: `A new commit takes back what it did to ${counted(wrote.length, "memory")}. Later edits to other lines are kept.`,
                destroys: true,
              }}
            />
          )}
        </div>
      </Card>
    </div>
  );
}

function Turn({
  of: { number, time, prompt, calls },
  alone,
}: {
  of: Schema["Turn"];
  alone: boolean;
}) {
  return (
    <section class="turn">
      <div class="row meta">
        <h3 class="grow">
          {number ? `Turn ${number}` : alone ? "Calls" : "Before the first prompt"}
        </h3>
        <Time of={time} />
      </div>
      {prompt && <p>“{prompt}”</p>}
      <ol>
        {calls.map(({ tool, kind, query, ids, reason, commit, undone }) => (
          <li class={kind}>
            <div class="row wrap">
              <strong>{tool}</strong>
              {query && <span class="muted">“{query}”</span>}
              {commit && <code class="muted">{commit.slice(0, 7)}</code>}
              {undone && <State of="undone" />}
            </div>
            <MemoryLinks ids={ids} />
            {reason && <p class="muted">{reason}</p>}
          </li>
        ))}
      </ol>
    </section>
  );
}
