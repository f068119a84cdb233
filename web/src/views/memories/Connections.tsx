import { ArrowLeft, ArrowRight } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Schema } from "../../api/types";
import { Button } from "../../parts/Button";
import { Section } from "../../parts/Facts";
import { MemoryLink } from "../../parts/MemoryLink";
import { relationName } from "../../vocabulary";

const AT_FIRST = 12;

type Props = {
  memory: Pick<Schema["Memory"], "links" | "backlinks">;
  labels: Schema["Detail"]["labels"];
};

export function Connections({ memory, labels }: Props) {
  const [showAll, setShowAll] = useState(false);
  const each = [
    ...memory.links.map(({ rel, target, text }) => ({ rel, id: target, text, outward: true })),
    ...memory.backlinks.map(({ rel, source }) => ({ rel, id: source, text: "", outward: false })),
  ];
  // Links to two headings of one memory are one connection.
  const all = [
    ...new Map(
      each.map((one) => [`${one.outward} ${one.rel} ${one.id ?? one.text}`, one]),
    ).values(),
  ];
  if (!all.length) return null;
  return (
    <Section title={`Connections (${all.length})`}>
      <ul class="connections">
        {all.slice(0, showAll ? undefined : AT_FIRST).map(({ rel, id, text, outward }) => (
          <li>
            <Relation rel={rel} outward={outward} />
            {id ? (
              <MemoryLink id={id} label={labels[id]} />
            ) : (
              <span class="muted">
                <span class="dead-link">{text}</span> leads to no memory
              </span>
            )}
          </li>
        ))}
      </ul>
      {all.length > AT_FIRST && (
        <Button tone="quiet" onClick={() => setShowAll(!showAll)}>
          {showAll ? "Show fewer" : `Show all ${all.length}`}
        </Button>
      )}
    </Section>
  );
}

export function Relation({ rel, outward }: { rel: string; outward: boolean }) {
  const Arrow = outward ? ArrowRight : ArrowLeft;
  return (
    <span class="relation">
      <Arrow role="img" aria-label={outward ? "Outgoing" : "Incoming"} />
      {relationName(rel, outward)}
    </span>
  );
}
