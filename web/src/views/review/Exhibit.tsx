import { here, toMemory } from "../../address";
import { useCanWrite, useRead } from "../../api/read";
import { Badge, TypeLabel } from "../../parts/Badge";
import { Time } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Markdown } from "../../parts/Markdown";
import { CitedCode, staleSources } from "../memories/Sources";
import { States } from "../memories/Standing";

type Props = { id: string; letter?: string; withCode?: boolean };

/** A memory as a proposal's evidence, with the code that changed under it. */
export function Exhibit({ id, letter, withCode }: Props) {
  const read = useRead("/api/detail/{id}", { id });
  const canWrite = useCanWrite();
  return (
    <div class="stack reading exhibit">
      <Loaded read={read}>
        {({ memory, rendered, cited }) =>
          rendered && (
            <>
              <div class="row top">
                {letter && <Badge tone="info">{letter}</Badge>}
                <a class="grow" href={toMemory(id)} dir="auto">
                  <strong>{rendered.title}</strong>
                </a>
                {canWrite && (
                  <a class="small" href={here({ id, pane: "edit" })} aria-label={`Edit ${id}`}>
                    Edit
                  </a>
                )}
              </div>
              <code class="muted exhibit-id" title={id}>
                {id}
              </code>
              <div class="row wrap meta">
                <TypeLabel type={rendered.type} />
                {memory && <Time of={memory.updated} />}
                <States memory={memory} />
              </div>
              <div class="exhibit-text" tabIndex={0}>
                <Markdown tree={rendered.tree} title={rendered.title} />
              </div>
              {withCode && staleSources(cited).map((one) => <CitedCode excerpt={one} />)}
            </>
          )
        }
      </Loaded>
    </div>
  );
}
