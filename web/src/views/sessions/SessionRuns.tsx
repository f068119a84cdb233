import type { Schema } from "../../api/types";
import { State } from "../../parts/Badge";
import { Section } from "../../parts/Facts";
import { Pager, usePaging } from "../../parts/Pager";
import { RunOutput } from "../../parts/RunOutput";
import { dated, figure } from "../../words";

const PAGE = 10;

/** The latest first. The latest that failed starts with its output open. */
export function SessionRuns({ runs }: { runs: Schema["Run"][] }) {
  const paging = usePaging(PAGE);
  const failure = runs.findLast(({ passed }) => !passed);
  return (
    <Section title={`Runs (${figure(runs.length)})`}>
      {runs
        .toReversed()
        .slice(paging.offset, paging.offset + PAGE)
        .map((run) => (
          <Run key={run.id} of={run} startsOpen={run === failure} />
        ))}
      <Pager total={runs.length} {...paging} />
    </Section>
  );
}

function Run({ of, startsOpen }: { of: Schema["Run"]; startsOpen: boolean }) {
  const { id, command, memory, passed, fragile, exit_status, time, output } = of;
  return (
    <RunOutput run={id} startsOpen={startsOpen && output !== null}>
      <State of={passed ? "passed" : "failed"} /> {fragile && <State of="fragile" />}{" "}
      <code>{command}</code>{" "}
      <span class="muted small">
        {!passed && `exit ${exit_status}, `}for {memory}, {dated(time)}
      </span>
    </RunOutput>
  );
}
