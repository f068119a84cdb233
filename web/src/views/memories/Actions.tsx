import { Archive, ArchiveRestore, Check, Flag, Pencil, Trash2, Waypoints } from "lucide-preact";
import { here, to } from "../../address";
import { call } from "../../api/client";
import { useCanWrite } from "../../api/read";
import type { Schema } from "../../api/types";
import { report } from "../../api/write";
import { Action } from "../../parts/Action";
import { hasDraft } from "./editor/draft";

type Memory = Schema["Memory"];
type Props = { memory: Memory };

const NEEDED = { label: "Reason", required: true };

const intent = ({ revision }: { revision: string }, reason: string, op_id: string) => ({
  reason,
  op_id,
  if_revision: revision,
});

export function Actions({ detail: { memory, rendered } }: { detail: Schema["Detail"] }) {
  if (!rendered) return null;
  if (!memory) {
    return (
      <div class="row actions">
        <Restore of={rendered} explanation="It comes back with the text that it last had." />
      </div>
    );
  }
  const { trust, inactive, stale } = memory;
  const disputed = inactive.includes("disputed");
  return (
    <div class="row wrap actions">
      <EditLink of={rendered} />
      {(trust !== "human-reviewed" || disputed || stale) && <Accept memory={memory} />}
      {!disputed && <Dispute memory={memory} />}
      {inactive.includes("retired") ? (
        <Restore of={memory} explanation="Search finds it again, and agents may be told it." />
      ) : (
        <Retire memory={memory} />
      )}
      <Delete memory={memory} />
      <a
        class="button quiet last"
        href={to("/graph", { around: memory.id, id: memory.id, inactive: inactive.length > 0 })}
      >
        <Waypoints /> Explore in graph
      </a>
    </div>
  );
}

export function EditLink({ of: { id, text } }: { of: Schema["Rendered"] }) {
  if (!useCanWrite() || text === null) return null;
  return (
    <a class="button" href={here({ pane: "edit" })}>
      <Pencil /> {hasDraft(id) ? "Continue the draft" : "Edit"}
    </a>
  );
}

const review = (memory: Memory, verdict: "accept" | "dispute") => (reason: string, op_id: string) =>
  call("post", "/api/review/{id}", {
    id: memory.id,
    body: { verdict, ...intent(memory, reason, op_id) },
  });

export const Accept = ({ memory, label = "Accept" }: Props & { label?: string }) => (
  <Action
    label={label}
    icon={Check}
    send={review(memory, "accept")}
    onDone={report}
    ask={{
      title: "Accept this memory",
      explanation:
        "It counts as reviewed by you until its text changes. Any dispute ends, and the code that it cites is pinned as it is now.",
    }}
  />
);

const Dispute = ({ memory }: Props) => (
  <Action
    label="Dispute"
    icon={Flag}
    send={review(memory, "dispute")}
    onDone={report}
    ask={{
      title: "Dispute this memory",
      explanation: "Agents are not told it until someone accepts it again.",
      field: NEEDED,
    }}
  />
);

export const Retire = ({ memory }: Props) => (
  <Action
    label="Retire"
    icon={Archive}
    send={(reason, op_id) =>
      call("post", "/api/retire/{id}", { id: memory.id, body: intent(memory, reason, op_id) })
    }
    onDone={report}
    ask={{
      title: "Retire this memory",
      explanation: "It stays in the store as no longer true. Search and agents leave it out.",
      field: NEEDED,
    }}
  />
);

const Restore = ({
  of,
  explanation,
}: {
  of: { id: string; revision: string };
  explanation: string;
}) => (
  <Action
    label="Restore"
    icon={ArchiveRestore}
    send={(reason, op_id) =>
      call("post", "/api/restore/{id}", { id: of.id, body: intent(of, reason, op_id) })
    }
    onDone={report}
    ask={{ title: "Restore this memory", explanation }}
  />
);

const Delete = ({ memory }: Props) => (
  <Action
    label="Delete"
    icon={Trash2}
    send={(reason, op_id) =>
      call("delete", "/api/memories/{id}", { id: memory.id, ...intent(memory, reason, op_id) })
    }
    onDone={report}
    ask={{
      title: "Delete this memory?",
      explanation: `“${memory.title}” leaves the store. History keeps its text, and you can restore it from “Deleted”.`,
      destroys: true,
    }}
  />
);
