import { ArrowLeft } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { here, useParameters } from "../../address";
import { useRead } from "../../api/read";
import { Loaded } from "../../parts/Loaded";
import { LineageCard } from "./LineageCard";
import { Metrics } from "./Metrics";
import { POLL_SECONDS, SessionList } from "./SessionList";
import { SessionPanel } from "./SessionPanel";

export function SessionsView() {
  const id = useParameters().get("id");
  const read = useRead("/api/sessions", { id }, { everySeconds: POLL_SECONDS });
  useFocusAfterTurning(id);
  return (
    <div class={`page sessions ${id ? "opened" : ""}`}>
      <SessionList summary={read.data?.summary} opened={read.data?.session?.id ?? id} />
      <div class="stack session-side" tabIndex={-1}>
        {id && (
          <a class="row to-list" href={here({ id: null })}>
            <ArrowLeft /> All sessions
          </a>
        )}
        <Loaded read={read}>
          {(lineage) => (
            <>
              {lineage.session ? (
                <SessionPanel session={lineage.session} summary={lineage.summary} />
              ) : (
                <Metrics of={lineage.summary.metrics} />
              )}
              <LineageCard lineage={lineage} />
            </>
          )}
        </Loaded>
      </div>
    </div>
  );
}

/** The link that was followed may be gone or hidden. The focus then goes to what took its place. */
function useFocusAfterTurning(id: string | null) {
  const last = useRef(id);
  useLayoutEffect(() => {
    const left = last.current;
    last.current = id;
    const focused = document.activeElement;
    if (left === id || (focused !== document.body && focused?.getClientRects().length)) return;
    const next = id ? ".session-side" : `.session-list [data-id="${CSS.escape(left!)}"]`;
    document.querySelector<HTMLElement>(next)?.focus();
  }, [id]);
}
