import { Archive, CircleCheck, Library, SearchX, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { here, to, toMemory, useParameters } from "../../address";
import { useOverview, useRead } from "../../api/read";
import type { Arguments, Schema } from "../../api/types";
import { State, TypeLabel } from "../../parts/Badge";
import { Empty } from "../../parts/Empty";
import { Time } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Pager, type Paging } from "../../parts/Pager";
import { Rows } from "../../parts/Rows";
import { INDEXED_TYPES } from "../../vocabulary";
import { counted, folderOf } from "../../words";

type Listing = Arguments<"get", "/api/memories">;

export function Listed({ query, paging }: { query: Listing; paging: Paging }) {
  const { limit, offset } = paging;
  const read = useRead("/api/memories", { ...query, limit, offset }, { keep: true });
  return (
    <Loaded read={read}>
      {({ results, total }) => (
        <>
          {!total && <NothingListed query={query} />}
          <Rows key={offset}>
            {results.map((entry) => (
              <Row key={entry.id} of={entry} title={entry.title} status={entry.status} />
            ))}
          </Rows>
          <Pager total={total} {...paging} />
        </>
      )}
    </Loaded>
  );
}

export function Found({
  query,
  paging,
}: {
  query: Arguments<"get", "/api/search">;
  paging: Paging;
}) {
  const { limit, offset } = paging;
  const read = useRead("/api/search", { ...query, limit, offset }, { keep: true });
  return (
    <Loaded read={read}>
      {({ results, total, hidden, corrected }) => (
        <>
          <p class="tally muted" role="status">
            {counted(total, "result")}
            {Object.keys(corrected).length > 0 && ` for “${Object.values(corrected).join(" ")}”`}
            {hidden > 0 && (
              <>
                , and <a href={here({ inactive: true, offset: null })}>{hidden} inactive</a>
              </>
            )}
          </p>
          {!total && <Empty icon={SearchX} title="No memory matches" />}
          <Rows key={`${offset} ${query.q}`}>
            {results.map((hit) => (
              <Row key={hit.id} of={hit} title={marked(hit.title, hit.title_matches)}>
                <span class="excerpt" dir="auto">
                  {marked(hit.snippet, hit.snippet_matches)}
                </span>
              </Row>
            ))}
          </Rows>
          <Pager total={total} {...paging} />
        </>
      )}
    </Loaded>
  );
}

function Row(props: {
  of: Schema["Entry"] | Schema["Hit"];
  title: ComponentChildren;
  status?: string | null;
  children?: ComponentChildren;
}) {
  const { id, type, updated, inactive, trust, stale, minor, elsewhere } = props.of;
  const states = [
    ...inactive,
    ...(stale ? [minor ? "minor change" : "stale"] : []),
    ...(elsewhere ? ["elsewhere"] : []),
    ...(trust === "unverified" ? [] : [trust]),
  ];
  const folder = folderOf(id);
  return (
    <li>
      <a
        href={toMemory(id)}
        data-id={id}
        aria-current={useParameters().get("id") === id || undefined}
      >
        <span class="row headline">
          <span class="title grow" dir="auto">
            {props.title}
          </span>
          <Time of={updated} />
        </span>
        {props.children}
        <span class="row wrap meta">
          <TypeLabel type={type} />
          {folder && folder !== type.toLowerCase() && <span class="folder">{folder}</span>}
          {props.status && <State of={props.status} />}
          {states.map((state) => (
            <State of={state} />
          ))}
        </span>
      </a>
    </li>
  );
}

function NothingListed({ query }: { query: Listing }) {
  const { type, open_tasks, to_review, retired, deleted } = query;
  if (type) {
    return (
      <Empty icon={SearchX} title={`This list has nothing of the type “${type.join()}”`}>
        <a href={here({ type: null })}>Show all types</a>
        {INDEXED_TYPES.includes(type.join()) && <p>Code is listed once Health has ingested it.</p>}
      </Empty>
    );
  }
  if (open_tasks) return <Empty icon={CircleCheck} title="No open tasks" />;
  if (to_review) return <Empty icon={CircleCheck} title="Nothing waits for review" />;
  if (retired) return <Empty icon={Archive} title="No memory is retired" />;
  if (deleted) return <Empty icon={Trash2} title="Nothing has been deleted" />;
  return <NoMemories />;
}

function NoMemories() {
  const hasInactive = Object.keys(useOverview().data?.types ?? {}).length > 0;
  return hasInactive ? (
    <Empty icon={Library} title="No memory is active">
      <a href={here({ inactive: true })}>Include inactive ones</a>
    </Empty>
  ) : (
    <Empty icon={Library} title="No memories yet">
      <p>
        Add one here, or <a href={to("/health")}>connect an agent</a> and let it save them.
      </p>
    </Empty>
  );
}

/** The server counts characters, where JavaScript counts UTF-16 units. */
function marked(text: string, spans: [number, number][]) {
  const letters = [...text];
  const between = (start: number, end?: number) => letters.slice(start, end).join("");
  const pieces = spans.flatMap(([start, end], index) => [
    <mark>{between(start, end)}</mark>,
    between(end, spans[index + 1]?.[0]),
  ]);
  return [between(0, spans[0]?.[0]), ...pieces];
}
