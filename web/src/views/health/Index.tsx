import { RefreshCw } from "lucide-preact";
import { call } from "../../api/client";
import type { Schema } from "../../api/types";
import { Action } from "../../parts/Action";
import { Badge } from "../../parts/Badge";
import { Card, Facts } from "../../parts/Facts";
import { say } from "../../shell/Toast";
import { counted, figure, sized } from "../../words";

export function Index({ status, checked }: { status: Schema["Status"]; checked: number }) {
  const { store, branch, counts, index, uncommitted, commit_mode } = status;
  const rebuild = (
    <Action
      label="Rebuild"
      icon={RefreshCw}
      send={() => call("post", "/api/reindex", {})}
      onDone={({ indexed }) => say({ text: `Indexed ${counted(indexed, "memory")}` })}
    />
  );
  return (
    <Card title="Store and index" aside={rebuild}>
      <div class="card-body">
        <Facts
          of={{
            Index: (
              <>
                <Badge tone="good">fresh</Badge> checked against the files at{" "}
                {new Date(checked).toLocaleTimeString()}
              </>
            ),
            Indexed: `${counted(index.indexed, "memory")}, in ${sized(index.bytes)} of cache`,
            Memories: (["active", "inactive", "deleted"] as const)
              .map((state) => `${figure(counts[state])} ${state}`)
              .join(", "),
            Folder: <code>{store}</code>,
            Branch: `${branch ?? "none"}, with ${commit_mode === "auto" ? "a commit for each write" : "commits left to you"}`,
            Trusted: status.trusted ? (
              "yes: agents may be told what it says"
            ) : (
              <>
                not yet, so agents are told nothing. In a terminal: <code>gitmem trust</code>
              </>
            ),
            Uncommitted: uncommitted.length > 0 && counted(uncommitted.length, "hand edit"),
          }}
        />
      </div>
    </Card>
  );
}
