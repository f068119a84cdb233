import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { hasCode } from "../api/client";
import { useRead } from "../api/read";
import { Loaded } from "./Loaded";

type Props = { run: string; startsOpen?: boolean; children: ComponentChildren };

/** A line that opens to what a run printed. */
export function RunOutput({ run, startsOpen = false, children }: Props) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details class="run" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{children}</summary>
      {open && <Output run={run} />}
    </details>
  );
}

function Output({ run }: { run: string }) {
  const read = useRead("/api/output/{run}", { run });
  if (hasCode(read.error, "no-output"))
    return <p class="muted">Its output is not in this clone.</p>;
  return (
    <Loaded read={read}>
      {({ text }) => (
        <div class="output" role="group" aria-label="Output" tabIndex={0}>
          <pre>{text || "It printed nothing."}</pre>
        </div>
      )}
    </Loaded>
  );
}
