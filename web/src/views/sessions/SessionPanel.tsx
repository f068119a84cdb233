import type { Schema } from "../../api/types";
import { State } from "../../parts/Badge";
import { Card, Facts } from "../../parts/Facts";
import { clipped, dated } from "../../words";
import { PromptsOff } from "./PromptsOff";
import { SessionRuns } from "./SessionRuns";
import { originOf } from "./stages";
import { Turn } from "./Turn";
import { UndoSession } from "./UndoSession";

type Props = { session: Schema["Session"]; summary: Schema["LineageSummary"] };

export function SessionPanel({ session, summary: { keeps_prompts } }: Props) {
  const { id, title, live, actor, origins, started, last_active, summary, turns, runs } = session;
  return (
    <Card
      title={title || `Session ${clipped(id, 24)}`}
      aside={
        <>
          {live && <State of="live" />}
          {session.undoable && <UndoSession id={id} />}
        </>
      }
    >
      <div class="stack card-body session">
        <p>{summary}</p>
        <Facts
          of={{
            Id: <code>{id}</code>,
            Actor: actor,
            Origin: origins.map((origin) => originOf(origin).name).join(", "),
            Started: dated(started),
            "Last active": dated(last_active),
          }}
        />
        {!keeps_prompts && turns.some(({ number, prompt }) => number && !prompt) && <PromptsOff />}
        {turns.map((turn) => (
          <Turn key={turn.number} of={turn} alone={turns.length === 1} />
        ))}
        {runs.length > 0 && <SessionRuns runs={runs} />}
      </div>
    </Card>
  );
}
