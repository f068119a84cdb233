import { Archive, ArchiveRestore, Check, Flag, Pencil, Trash2, Waypoints } from "lucide-preact";
import { here, to } from "../../address";
import { call } from "../../api/client";
import { useCanWrite } from "../../api/read";
import type { Schema } from "../../api/types";
import { Decide } from "./Deciding";
import { useDrafts } from "./editor/draft";
import { isGone } from "./Sources";

type Props = { detail: Schema["Detail"] };

const NEEDED = { label: "Reason", required: true };

export function Actions({ detail }: Props) {
  const { memory, rendered } = detail;
  if (!rendered) return null;
  if (!memory) {
    return (
      <div class="row actions">
        <Restore detail={detail} explanation="It comes back with the text that it last had." />
      </div>
    );
  }
  const { trust, inactive, stale } = memory;
  const disputed = inactive.includes("disputed");
  return (
    <div class="row wrap actions">
      <EditLink of={rendered} />
      {(trust !== "human-reviewed" || disputed || stale) && <Accept detail={detail} />}
      {!disputed && <Dispute detail={detail} />}
      {inactive.includes("retired") ? (
        <Restore detail={detail} explanation="Search finds it again, and agents may be told it." />
      ) : (
        <Retire detail={detail} />
      )}
      <Delete detail={detail} />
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
  const hasDraft = useDrafts().has(id);
  if (!useCanWrite() || text === null) return null;
  return (
    <a class="button" href={here({ id, pane: "edit" })}>
      <Pencil /> {hasDraft ? "Continue the draft" : "Edit"}
    </a>
  );
}

type Wording = { label?: string; title?: string; tone?: "primary" };

export const Accept = ({
  detail,
  label = "Accept",
  title = "Accept this memory",
  tone,
}: Props & Wording) => (
  <Decide
    {...{ label, tone }}
    icon={Check}
    about={detail}
    vouches
    send={({ id, detail, intent }) => {
      const shown = detail.cited.flatMap(({ digest }) => digest ?? []);
      return call("post", "/api/review/{id}", {
        id,
        body: { verdict: "accept", shown, ...intent },
      });
    }}
    ask={{ title, explanation: effectOfAccepting(detail) }}
  />
);

function effectOfAccepting({ cited }: Props["detail"]) {
  const effect =
    "It counts as reviewed by you until its text changes. Any dispute or sync conflict ends, and the code that it cites is pinned as it is now.";
  return cited.some(isGone)
    ? `${effect} Some of that code is gone, so it stays stale until you correct its sources.`
    : effect;
}

const Dispute = ({ detail }: Props) => (
  <Decide
    label="Dispute"
    icon={Flag}
    about={detail}
    send={({ id, intent }) =>
      call("post", "/api/review/{id}", { id, body: { verdict: "dispute", ...intent } })
    }
    ask={{
      title: "Dispute this memory",
      explanation: "Agents are not told it until someone accepts it again.",
      field: NEEDED,
    }}
  />
);

export const Retire = ({ detail }: Props) => (
  <Decide
    label="Retire"
    icon={Archive}
    about={detail}
    send={({ id, intent }) => call("post", "/api/retire/{id}", { id, body: intent })}
    ask={{
      title: "Retire this memory",
      explanation: "It stays in the store as no longer true. Search and agents leave it out.",
      field: NEEDED,
    }}
  />
);

const Restore = ({ detail, explanation }: Props & { explanation: string }) => (
  <Decide
    label="Restore"
    icon={ArchiveRestore}
    about={detail}
    send={({ id, intent }) => call("post", "/api/restore/{id}", { id, body: intent })}
    ask={{ title: "Restore this memory", explanation }}
  />
);

const Delete = ({ detail }: Props) => (
  <Decide
    label="Delete"
    icon={Trash2}
    about={detail}
    send={({ id, intent }) => call("delete", "/api/memories/{id}", { id, ...intent })}
    ask={{
      title: "Delete this memory?",
      explanation: `“${detail.memory?.title}” leaves the store. History keeps its text, and you can restore it from “Deleted”.`,
      destroys: true,
    }}
  />
);
