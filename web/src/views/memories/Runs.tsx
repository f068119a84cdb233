import type { Schema } from "../../api/types";
import { State } from "../../parts/Badge";
import { Section, Time } from "../../parts/Facts";
import { RunOutput } from "../../parts/RunOutput";

/** What `gitmem prove` recorded, the latest first. The page never runs a command. */
export function Runs({ of }: { of: Schema["Run"][] }) {
  if (!of.length) return null;
  return (
    <Section title="Runs">
      <ul class="runs">
        {of.toReversed().map(({ id, command, passed, fragile, actor, time }) => (
          <li key={id} class="row wrap">
            <State of={passed ? "passed" : "failed"} />
            {fragile && <State of="fragile" />}
            <code class="grow lead">{command}</code>
            <span class="muted small">
              {actor}, <Time of={time} />
            </span>
            {!passed && <RunOutput run={id}>Output</RunOutput>}
          </li>
        ))}
      </ul>
    </Section>
  );
}
