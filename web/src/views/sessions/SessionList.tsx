import { Activity, SearchX } from "lucide-preact";
import { useRef } from "preact/hooks";
import { go, here, to, useParameters, type Changes } from "../../address";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { State } from "../../parts/Badge";
import { SearchBox, Select, useSettled } from "../../parts/Controls";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { Pager } from "../../parts/Pager";
import { Rows } from "../../parts/Rows";
import { clipped, dated } from "../../words";
import { PromptsOff } from "./PromptsOff";

/** An agent's reads change no file, so no event tells of them. */
export const POLL_SECONDS = 5;
const PAGE = 25;

const narrow = (changes: Changes) => go(here({ ...changes, offset: null }), { replace: true });

/** A day begins and ends by the reader's clock, which may not be the server's. */
const moment = (day: string, time: string) =>
  day ? new Date(`${day}T${time}`).toJSON()?.replace(".000", "") : null;

type Props = { summary?: Schema["LineageSummary"]; opened: string | null };

export function SessionList({ summary: latest, opened }: Props) {
  // While another session loads, the last summary still holds for the store.
  const known = useRef(latest);
  const summary = (known.current = latest ?? known.current);
  const parameters = useParameters();
  const given = (key: string) => parameters.get(key) ?? "";
  const [typed, host, from, until] = [given("q"), given("host"), given("from"), given("to")];
  const offset = Number(given("offset")) || 0;
  const filters = {
    q: useSettled(typed).trim(),
    host: host || null,
    since: moment(from, "00:00:00"),
    until: moment(until, "23:59:59"),
  };
  const asked = { ...filters, offset, limit: PAGE };
  const read = useRead("/api/past-sessions", asked, { keep: true, everySeconds: POLL_SECONDS });
  const isNarrowed = Object.values(filters).some(Boolean);
  return (
    <section class="card session-list" aria-label="Find a session">
      <div class="session-filters">
        <SearchBox
          label="Search the sessions"
          placeholder="Search by prompt, host or id"
          value={typed}
          onChange={(q) => narrow({ q })}
        />
        <Select label="Host" value={host} onChange={(host) => narrow({ host })}>
          <option value="">All hosts</option>
          {[...new Set([...(summary?.hosts ?? []), ...parameters.getAll("host")])].map((one) => (
            <option key={one}>{one}</option>
          ))}
        </Select>
        <Day label="From" value={from} onChange={(from) => narrow({ from })} />
        <Day label="To" value={until} onChange={(to) => narrow({ to })} />
      </div>
      <Loaded read={read}>
        {({ results, total }) => (
          <>
            {!total && (isNarrowed ? <NoMatch /> : <NoSessions />)}
            <Rows label="Sessions">
              {results.map((one) => (
                <Row key={one.session} of={one} isOpen={one.session === opened} />
              ))}
            </Rows>
            <Pager
              {...{ total, offset, limit: PAGE }}
              onTurn={(offset, replace) => go(here({ offset }), { replace })}
            />
            {!opened && summary?.keeps_prompts === false && results.some(({ title }) => !title) && (
              <PromptsOff />
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}

function Day(props: { label: string; value: string; onChange: (day: string) => void }) {
  return (
    <label class="muted small">
      {props.label}
      <input
        type="date"
        max="9999-12-31"
        value={props.value}
        onChange={(event) => props.onChange(event.currentTarget.value)}
      />
    </label>
  );
}

function Row({ of, isOpen }: { of: Schema["PastSession"]; isOpen: boolean }) {
  const { session, title, host, time, snippet, live } = of;
  return (
    <li>
      <a href={here({ id: session })} data-id={session} aria-current={isOpen || undefined}>
        <span class="title" dir="auto">
          {title || `Session ${clipped(session, 24)}`}
        </span>
        {snippet && snippet !== title && <span class="muted small">{snippet}</span>}
        <span class="row wrap muted small">
          <span class="grow">{host}</span>
          {live && <State of="live" />}
          <time dateTime={time}>{dated(time)}</time>
        </span>
      </a>
    </li>
  );
}

const NoMatch = () => (
  <Empty icon={SearchX} title="No session matches">
    <a href={to("/sessions")}>Show all sessions</a>
  </Empty>
);

const NoSessions = () => (
  <Empty icon={Activity} title="No sessions yet">
    <p>
      In a terminal, <code>gitmem connect</code> connects an agent, and <code>gitmem learn</code>{" "}
      adds the sessions that its host has kept.
    </p>
  </Empty>
);
