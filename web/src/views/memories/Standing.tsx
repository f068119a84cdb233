import type { Schema } from "../../api/types";
import { State } from "../../parts/Badge";
import { Time } from "../../parts/Facts";
import { MemoryLink } from "../../parts/MemoryLink";
import { Notice } from "../../parts/Notice";
import { capitalised } from "../../words";

type Memory = Schema["Memory"];
type Mark = { by?: unknown; at?: unknown; reason?: unknown };

/** How far a memory can be relied on, in a few words. Null stands for a deleted one. */
export function States({ memory }: { memory: Memory | null }) {
  if (!memory) return <State of="deleted" />;
  return (
    <>
      <State of={memory.trust} />
      {memory.inactive.map((state) => (
        <State of={state} />
      ))}
      {memory.stale && <State of={memory.minor ? "minor change" : "stale"} />}
      {memory.faded && <State of="faded" />}
    </>
  );
}

/** Why agents are no longer told this memory. */
export function WhyInactive({
  memory,
  labels,
}: {
  memory: Memory;
  labels: Schema["Detail"]["labels"];
}) {
  if (!memory.inactive.length) return null;
  return (
    <Notice tone="warning">
      {memory.inactive.map((state) => {
        const [mark] = marksOf(memory, state);
        return (
          <p>
            <strong>{capitalised(state)}</strong> {mark && <Signature of={mark} />}
            {typeof mark?.reason === "string" && `: ${mark.reason}`}
            {state === "superseded" &&
              memory.successors.map((id) => (
                <>
                  by <MemoryLink id={id} label={labels[id]} />{" "}
                </>
              ))}
          </p>
        );
      })}
      <p>Search and agents leave it out unless they ask for inactive memories.</p>
    </Notice>
  );
}

/** The `{by, at}` entries under a key of the header, which people may have typed in any shape. */
export function marksOf(memory: Memory, key: string): Mark[] {
  const value = Object.entries(memory.fields).find(([name]) => name.toLowerCase() === key)?.[1];
  return [value].flat().filter((one): one is Mark => typeof one === "object" && one !== null);
}

export function Signature({ of: { by, at } }: { of: Mark }) {
  return (
    <span>
      {typeof by === "string" && `by ${by}`}
      {typeof at === "string" && !Number.isNaN(Date.parse(at)) && (
        <>
          , <Time of={at} />
        </>
      )}
    </span>
  );
}
