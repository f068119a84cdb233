import { to } from "../../address";
import { useRead } from "../../api/read";
import { Loaded } from "../../parts/Loaded";
import { counted } from "../../words";
import { EditDialog } from "../memories/EditDialog";
import { Lessons } from "./Lessons";
import { Queue } from "./Queue";

const QUEUES = [
  {
    name: "Proposals",
    takes: (kind: string) => !["sync-conflict", "stale", "minor"].includes(kind),
    calm: "No duplicates, contradictions or broken links were found.",
  },
  {
    name: "Sync conflicts",
    takes: (kind: string) => kind === "sync-conflict",
    calm: "No memory holds two versions from a sync.",
  },
  {
    name: "Stale citations",
    takes: (kind: string) => kind === "stale" || kind === "minor",
    calm: "No code that a memory cites has changed.",
  },
];

export function ReviewView() {
  const read = useRead("/api/tidy", { limit: 0 });
  const waiting = useRead("/api/memories", { to_review: true, limit: 1 }).data?.total;
  return (
    <div class="page stack">
      <div class="row wrap">
        <p class="grow muted lead">
          Nothing here changes by itself. Each change is one commit, which can be undone.
        </p>
        {!!waiting && (
          <a href={to("/memories", { shelf: "review" })}>
            {counted(waiting, "memory")} to review →
          </a>
        )}
      </div>
      <Lessons />
      <Loaded read={read}>
        {(all) => (
          <div class="queues">
            {QUEUES.map((queue) => (
              <Queue {...queue} all={all} />
            ))}
          </div>
        )}
      </Loaded>
      <EditDialog />
    </div>
  );
}
