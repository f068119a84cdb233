import { toMemory } from "../../address";
import { useRead } from "../../api/read";
import { Loaded } from "../../parts/Loaded";
import { Pager, usePaging } from "../../parts/Pager";
import { CitedCode, staleSources } from "../memories/Sources";

/** Many memories in one card: each is a line, which opens to what changed in its code. */
export function MinorChanges({ ids }: { ids: string[] }) {
  const paging = usePaging(8);
  return (
    <div class="minor-changes">
      <ul class="items">
        {ids.slice(paging.offset, paging.offset + paging.limit).map((id) => (
          <MinorChange key={id} id={id} />
        ))}
      </ul>
      <Pager total={ids.length} {...paging} />
    </div>
  );
}

function MinorChange({ id }: { id: string }) {
  const read = useRead("/api/detail/{id}", { id });
  return (
    <li>
      <details>
        <summary dir="auto">{read.data?.rendered?.title ?? id}</summary>
        <div class="stack">
          <Loaded read={read}>
            {({ cited }) => staleSources(cited).map((one) => <CitedCode excerpt={one} />)}
          </Loaded>
          <a href={toMemory(id)}>Open the memory</a>
        </div>
      </details>
    </li>
  );
}
