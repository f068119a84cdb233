import { to } from "../../address";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { readable } from "../../hints";
import { Time } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { MemoryLinks } from "../../parts/MemoryLink";
import { Pager, type Paging } from "../../parts/Pager";
import { capitalised } from "../../words";

export function RecentChanges({ paging }: { paging: Paging }) {
  const read = useRead("/api/log", { limit: paging.limit, offset: paging.offset }, { keep: true });
  return (
    <Loaded read={read}>
      {({ results, total }) => (
        <>
          <ul class="rows changes" key={paging.offset}>
            {results.map((entry) => (
              <li>
                <Change entry={entry} withIds />
              </li>
            ))}
          </ul>
          <Pager total={total} {...paging} />
        </>
      )}
    </Loaded>
  );
}

/** What was done, why, by whom and when. */
export function Change({ entry, withIds }: { entry: Schema["LogEntry"]; withIds?: boolean }) {
  const { subject, ids, reason, actor, origin, session, commit, time } = entry;
  const [id] = ids;
  const namesIt = ids.length === 1 && subject.endsWith(` ${id}`);
  return (
    <div class="change">
      <div class="row wrap">
        <strong>
          {readable(capitalised(namesIt ? subject.slice(0, -` ${id}`.length) : subject))}
        </strong>
        {withIds && <MemoryLinks ids={ids} most={3} />}
      </div>
      {reason && <p class="reason">{readable(reason)}</p>}
      <div class="row wrap meta">
        <span>
          {actor}
          {origin && ` via ${origin}`}
        </span>
        {session && <a href={to("/sessions", { id: session })}>session</a>}
        <span class="mono">{commit?.slice(0, 7) ?? "not committed"}</span>
        <Time of={time} />
      </div>
    </div>
  );
}
