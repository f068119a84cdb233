import { CircleCheck, EyeOff } from "lucide-preact";
import { useState } from "preact/hooks";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { Badge } from "../../parts/Badge";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { Pager, usePaging } from "../../parts/Pager";
import { figure } from "../../words";
import { Proposal } from "./Proposal";

type Takes = (kind: string) => boolean;
type Props = { name: string; calm: string; takes: Takes; all: Schema["Proposals"] };

/** The proposals of the kinds that it `takes`. It is all clear only if none is hidden either. */
export function Queue({ name, calm, takes, all }: Props) {
  const proposals = all.results.filter((one) => takes(one.kind));
  const counts = Object.entries(all.hidden).filter(([kind]) => takes(kind));
  const hidden = counts.reduce((sum, [, count]) => sum + count, 0);
  const total = proposals.length;
  return (
    <section class={total || hidden ? "stack queue" : "stack queue calm"} aria-label={name}>
      <h2 class="row">
        {name} <Badge tone={total ? "info" : "plain"}>{figure(total)}</Badge>
      </h2>
      <Cards of={proposals} />
      {!total && (
        <div class="card">
          {hidden ? (
            <Empty icon={EyeOff} title="Only hidden ones are left" />
          ) : (
            <Empty icon={CircleCheck} title="All clear">
              <p>{calm}</p>
            </Empty>
          )}
        </div>
      )}
      {hidden > 0 && <Hidden count={hidden} takes={takes} />}
    </section>
  );
}

function Hidden({ count, takes }: { count: number; takes: Takes }) {
  const [open, setOpen] = useState(false);
  const read = useRead("/api/tidy/hidden", { limit: 0 }, { enabled: open });
  return (
    <details class="hidden-proposals" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{figure(count)} hidden</summary>
      {open && (
        <div class="stack">
          <Loaded read={read}>
            {({ results }) => <Cards of={results.filter((one) => takes(one.kind))} hidden />}
          </Loaded>
        </div>
      )}
    </details>
  );
}

function Cards({ of, hidden }: { of: Schema["Proposal"][]; hidden?: boolean }) {
  const paging = usePaging(5);
  return (
    <>
      {of.slice(paging.offset, paging.offset + paging.limit).map((proposal) => (
        <Proposal key={proposal.key} of={proposal} hidden={hidden} />
      ))}
      <Pager total={of.length} {...paging} />
    </>
  );
}
