import { Camera, HardDriveDownload, RefreshCw } from "lucide-preact";
import { to } from "../../address";
import { call } from "../../api/client";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { report } from "../../api/write";
import { Action } from "../../parts/Action";
import { Card, Facts, Time } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Notice } from "../../parts/Notice";
import { Pager, usePaging } from "../../parts/Pager";
import { say } from "../../shell/Toast";
import { counted, sized } from "../../words";
import { Command } from "./Faults";

export function Sharing({ status: { sharing, tracked } }: { status: Schema["Status"] }) {
  if (!sharing) return null;
  const { remote, unpushed, last_sync, backup, last_backup, not_backed_up, conflicts } = sharing;
  const { missing_backup } = sharing;
  const alone = tracked ? (
    "It travels with the code: use git as usual."
  ) : (
    <>
      None yet. Name one in a terminal: <code>gitmem sync --to URL</code>
    </>
  );
  return (
    <Card
      title="Sync and backup"
      aside={
        <>
          {remote && !tracked && <Sync />}
          <TakeSnapshot />
          <BackUp />
        </>
      }
    >
      <div class="stack card-body">
        {missing_backup && (
          <Notice tone="warning">
            The last backup is no longer at <code>{missing_backup}</code>, so it does not count.
          </Notice>
        )}
        <Facts
          of={{
            Remote: remote ? <code>{remote}</code> : alone,
            "Last sync": remote && (last_sync ? <Time of={last_sync} /> : "never"),
            "Not pushed": remote && counted(unpushed, "commit"),
            Conflicts: conflicts.length > 0 && (
              <a href={to("/review")}>{counted(conflicts.length, "memory")} to review</a>
            ),
            "Last backup": last_backup ? (
              <Time of={last_backup} />
            ) : missing_backup ? (
              "gone"
            ) : (
              "never"
            ),
            "Backup file": backup && <code>{backup}</code>,
            "Not backed up": counted(not_backed_up, "commit"),
          }}
        />
        {backup && (
          <>
            <p class="muted small">
              To restore the backup, make a new store of it, then run <code>gitmem trust</code>{" "}
              there.
            </p>
            <Command text={`git clone ${forShell(backup)} restored`} />
          </>
        )}
      </div>
      <Snapshots />
    </Card>
  );
}

const Sync = () => (
  <Action
    label="Sync"
    icon={RefreshCw}
    send={() => call("post", "/api/sync", { body: {} })}
    onDone={reportSync}
  />
);

function reportSync({ pulled, pushed, conflicts, held, notes }: Schema["Synced"]) {
  const moved = `Pulled ${counted(pulled, "commit")} and pushed ${pushed}`;
  if (!conflicts.length) return say({ text: moved, tone: held.length ? "warning" : "good", notes });
  say({
    text: `Synced, with conflicts in ${counted(conflicts.length, "memory")}`,
    tone: "warning",
    notes: [`${moved}.`, ...notes],
    link: { href: to("/review"), label: "Review" },
  });
}

const forShell = (path: string) =>
  /^[\w./-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;

const BackUp = () => (
  <Action
    label="Back up"
    icon={HardDriveDownload}
    send={() => call("post", "/api/backup", {})}
    onDone={({ file, bytes, notes }) =>
      say({ text: `Backed up and verified ${sized(bytes)}`, notes: [file, ...notes] })
    }
  />
);

const TakeSnapshot = () => (
  <Action
    label="Snapshot"
    icon={Camera}
    send={(name) => call("post", "/api/snapshots", { body: { name: name.trim() || null } })}
    onDone={({ name, notes }) => say({ text: `Took the snapshot ${name}`, notes })}
    ask={{
      title: "Take a snapshot",
      explanation: "It names the store's present state, so that you can return to it.",
      field: { label: "Name (optional)", placeholder: "By default, the time" },
    }}
  />
);

function Snapshots() {
  const paging = usePaging(5);
  const read = useRead(
    "/api/snapshots",
    { limit: paging.limit, offset: paging.offset },
    { keep: true },
  );
  return (
    <Loaded read={read}>
      {({ results, total }) =>
        total > 0 && (
          <>
            <ul class="items" aria-label="Snapshots">
              {results.map(({ name, commit, time }) => (
                <li class="row" key={name}>
                  <Camera />
                  <strong>{name}</strong>
                  <span class="grow muted small">
                    <code>{commit.slice(0, 7)}</code>, <Time of={time} />
                  </span>
                  <Action
                    label="Restore"
                    tone="quiet"
                    send={(reason, op_id) =>
                      call("post", "/api/restore", { body: { snapshot: name, reason, op_id } })
                    }
                    onDone={report}
                    ask={{
                      title: `Return to ${name}?`,
                      explanation:
                        "A new commit makes every memory as it then was. History keeps all that came after.",
                      destroys: true,
                    }}
                  />
                </li>
              ))}
            </ul>
            <Pager total={total} {...paging} />
          </>
        )
      }
    </Loaded>
  );
}
