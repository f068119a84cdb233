import { Plus } from "lucide-preact";
import { go, here, useParameters, type Changes } from "../../address";
import { useCanWrite, useOverview } from "../../api/read";
import { Button } from "../../parts/Button";
import { SearchBox, Select, Switch, useSettled } from "../../parts/Controls";
import { INDEXED_TYPES } from "../../vocabulary";
import { figure } from "../../words";
import { RecentChanges } from "./Changes";
import { Drafts } from "./Drafts";
import { Listed, Found } from "./Lists";

const PAGE = 25;
const LISTS = {
  "": "All",
  tasks: "Open tasks",
  review: "To review",
  changes: "Changes",
  retired: "Retired",
  deleted: "Deleted",
};
/** A search stays within these lists, whose memories no other search finds. */
const SEARCHABLE = ["retired", "deleted"];
const ORDERS = { "": "Updated", created: "Created", importance: "Importance", title: "Title" };

const narrow = (changes: Changes) => go(here({ ...changes, offset: null }), { replace: true });

export function Finder() {
  const parameters = useParameters();
  // In the address the chosen list is `shelf`, which bookmarks depend on.
  const [typed = "", list = "", type = "", sort = ""] = ["q", "shelf", "type", "sort"].map(
    (key) => parameters.get(key) ?? "",
  );
  const q = useSettled(typed).trim();
  const inactive = parameters.has("inactive");
  const isApart = SEARCHABLE.includes(list);
  const filters = {
    type: type ? [type] : undefined,
    inactive,
    retired: list === "retired",
    deleted: list === "deleted",
  };
  const paging = {
    limit: PAGE,
    offset: Number(parameters.get("offset")) || 0,
    onTurn: (offset: number, forced = false) => go(here({ offset }), { replace: forced }),
  };
  return (
    <section class="finder" aria-label="Find memories">
      <div class="stack finder-head">
        <div class="row">
          <SearchBox
            label="Search memories"
            placeholder={isApart ? `Search ${list} memories` : undefined}
            value={typed}
            onChange={(q) => narrow({ q, shelf: isApart ? list : "" })}
          />
          {useCanWrite() && (
            <Button icon={Plus} tone="primary" onClick={() => go(here({ pane: "add" }))}>
              Add
            </Button>
          )}
        </div>
        <div class="segments" role="group" aria-label="Which memories">
          {Object.entries(LISTS).map(([key, name]) => (
            <button
              aria-pressed={key === list}
              onClick={() =>
                narrow({ shelf: key, q: !key || SEARCHABLE.includes(key) ? typed : "" })
              }
            >
              {name}
            </button>
          ))}
        </div>
        {list !== "changes" && (
          <div class="row wrap finder-filters">
            <TypeSelector type={type} />
            {!typed && (
              <Select label="Sort by" value={sort} onChange={(sort) => narrow({ sort })}>
                {Object.entries(ORDERS).map(([key, name]) => (
                  <option value={key}>{name}</option>
                ))}
              </Select>
            )}
            {!isApart && (
              <Switch
                label="Include inactive"
                value={inactive}
                onChange={(inactive) => narrow({ inactive })}
              />
            )}
          </div>
        )}
      </div>
      <Drafts />
      {q && (!list || isApart) ? (
        <Found key={list} query={{ q, ...filters }} paging={paging} />
      ) : list === "changes" ? (
        <RecentChanges paging={paging} />
      ) : (
        <Listed
          key={list}
          query={{
            ...filters,
            sort: sort || undefined,
            open_tasks: list === "tasks",
            to_review: list === "review",
          }}
          paging={paging}
        />
      )}
    </section>
  );
}

function TypeSelector({ type }: { type: string }) {
  const counts = new Map(Object.entries(useOverview().data?.types ?? {}));
  if (type && !counts.has(type) && !INDEXED_TYPES.includes(type)) counts.set(type, 0);
  return (
    <Select label="Type" value={type} onChange={(type) => narrow({ type })}>
      <option value="">All types</option>
      <optgroup label="Memories">
        {[...counts].map(([name, count]) => (
          <option key={name} value={name}>
            {name} ({figure(count)})
          </option>
        ))}
      </optgroup>
      <optgroup label="Indexed code">
        {INDEXED_TYPES.map((name) => (
          <option value={name}>{name}</option>
        ))}
      </optgroup>
    </Select>
  );
}
