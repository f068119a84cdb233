import type { Schema } from "../../api/types";
import { Badge } from "../../parts/Badge";
import { Card, Facts } from "../../parts/Facts";
import { Notice } from "../../parts/Notice";
import { Sentence } from "../../parts/Sentence";
import { figure } from "../../words";
import { Command } from "./Faults";

export function Embeddings({
  of: { model, embedded, waiting, problem },
}: {
  of: Schema["Embeddings"];
}) {
  const [tone, state] = !model
    ? (["plain", "off"] as const)
    : problem
      ? (["danger", "stopped"] as const)
      : waiting
        ? (["info", "catching up"] as const)
        : (["good", "idle"] as const);
  return (
    <Card title="Embedding worker" aside={<Badge tone={tone}>{state}</Badge>}>
      <div class="stack card-body">
        {problem && (
          <Notice tone="warning">
            <Sentence text={problem} />
          </Notice>
        )}
        {model ? (
          <Facts
            of={{
              Model: <code>{model}</code>,
              Embedded: figure(embedded),
              Waiting: figure(waiting),
            }}
          />
        ) : (
          <div class="row wrap">
            <p class="grow muted lead">
              Search goes by words alone. A small local model adds meaning, and similarity edges.
            </p>
            <Command text="gitmem embed" />
          </div>
        )}
      </div>
    </Card>
  );
}
