import { CircleCheck } from "lucide-preact";
import { to } from "../../address";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { Badge } from "../../parts/Badge";
import { Empty } from "../../parts/Empty";
import { Loaded } from "../../parts/Loaded";
import { Pager, usePaging } from "../../parts/Pager";
import { counted, figure } from "../../words";
import { EditDialog } from "../memories/EditDialog";
import { Proposal } from "./Proposal";

const QUEUES = [
  {
    name: "Proposals",
    kind: null,
    calm: "No duplicates, contradictions or broken links were found.",
  },
  {
    name: "Sync conflicts",
    kind: "sync-conflict",
    calm: "No memory holds two versions from a sync.",
  },
  { name: "Stale citations", kind: "stale", calm: "No code that a memory cites has changed." },
];

const queueOf = ({ kind }: Schema["Proposal"]) =>
  QUEUES.find((queue) => queue.kind === kind) ?? QUEUES[0];

export function ReviewView() {
  const read = useRead("/api/tidy", { limit: 0 });
  const waiting = useRead("/api/memories", { to_review: true, limit: 1 }).data?.total;
  return (
    <div class="page stack">
      <div class="row wrap">
        <p class="grow muted lead">
          Nothing here changes by itself. Accepting is one commit, which can be undone.
        </p>
        {!!waiting && (
          <a href={to("/memories", { shelf: "review" })}>
            {counted(waiting, "memory")} to review →
          </a>
        )}
      </div>
      <Loaded read={read}>
        {({ results }) => (
          <div class="queues">
            {QUEUES.map((queue) => (
              <Queue {...queue} proposals={results.filter((one) => queueOf(one) === queue)} />
            ))}
          </div>
        )}
      </Loaded>
      <EditDialog />
    </div>
  );
}

function Queue({
  name,
  calm,
  proposals,
}: {
  name: string;
  calm: string;
  proposals: Schema["Proposal"][];
}) {
  const paging = usePaging(5);
  const total = proposals.length;
  const offset = paging.offset < total ? paging.offset : 0;
  return (
    <section class={total ? "stack queue" : "stack queue calm"} aria-label={name}>
      <h2 class="row">
        {name} <Badge tone={total ? "info" : "plain"}>{figure(total)}</Badge>
      </h2>
      {proposals.slice(offset, offset + paging.limit).map((proposal) => (
        <Proposal key={proposal.key} of={proposal} />
      ))}
      {!total && (
        <div class="card">
          <Empty icon={CircleCheck} title="All clear">
            <p>{calm}</p>
          </Empty>
        </div>
      )}
      <Pager total={total} {...paging} offset={offset} />
    </section>
  );
}
