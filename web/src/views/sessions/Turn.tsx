import type { Schema } from "../../api/types";
import { Badge, State } from "../../parts/Badge";
import { dated } from "../../words";
import { usePlaces } from "./places";
import { Told } from "./Told";

const MOST_IDS = 6;

/** What made a hook tell something. Other calls go by the name of their tool. */
const OCCASIONS = new Map([
  ["brief", "Told at the start"],
  ["prompt", "Told with the prompt"],
  ["file", "Told on touching a file"],
  ["command", "Told on running a command"],
  ["failure", "Told after a failure"],
]);

export function Turn({ of, alone }: { of: Schema["Turn"]; alone: boolean }) {
  const { number, time, prompt, calls, answer, files, failures } = of;
  return (
    <section class="turn">
      <div class="row meta">
        <h3 class="grow">{number ? `Turn ${number}` : alone ? "Calls" : "Outside its turns"}</h3>
        <time dateTime={time}>{dated(time)}</time>
      </div>
      {prompt && <Said who="Prompt" text={prompt} />}
      <ol class="calls">
        {calls.map((call) => (
          <Call of={call} />
        ))}
        {failures.map(({ command, error, passed }) => (
          <li>
            <State of="failed" /> <code>{command}</code>
            <pre class="muted small">{error}</pre>
            {passed && (
              <p>
                Then this passed: <code>{passed}</code>
              </p>
            )}
          </li>
        ))}
        {files.length > 0 && <li>Edited {files.join(", ")}</li>}
      </ol>
      {answer && <Said who="Answer" text={answer} />}
    </section>
  );
}

const Said = ({ who, text }: { who: string; text: string }) => (
  <blockquote class={who.toLowerCase()} role="group" aria-label={who} dir="auto" tabIndex={0}>
    {text}
  </blockquote>
);

function Call({ of }: { of: Schema["Call"] }) {
  const { tool, kind, origin, query, ids, reason, commit, undone, told, store } = of;
  const place = usePlaces()(store);
  const others = ids.filter((id) => !told.some((one) => one.id === id));
  return (
    <li class={kind}>
      <div class="row wrap">
        <strong>{(origin === "hook" && OCCASIONS.get(tool)) || tool}</strong>
        {query && <span class="muted">“{query}”</span>}
        {commit && <code class="muted">{commit.slice(0, 7)}</code>}
        {store && <Badge tone="info">personal store</Badge>}
        {undone && <State of="undone" />}
      </div>
      {told.length > 0 && <Told memories={told} place={place} />}
      <span class="row wrap ids">
        {others.slice(0, MOST_IDS).map((id) => (
          <a class="memory-link" href={place?.addressOf(id)}>
            {id}
          </a>
        ))}
        {others.length > MOST_IDS && <span class="muted">and {others.length - MOST_IDS} more</span>}
      </span>
      {reason && <p class="muted">{reason}</p>}
    </li>
  );
}
