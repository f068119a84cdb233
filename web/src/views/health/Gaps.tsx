import { useState } from "preact/hooks";
import { useRead } from "../../api/read";
import { Loaded } from "../../parts/Loaded";
import { Pager, usePaging } from "../../parts/Pager";

export function Gaps({ root }: { root: string }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>Unresolved sites and skipped files</summary>
      {open && <Listed root={root} />}
    </details>
  );
}

function Listed({ root }: { root: string }) {
  const paging = usePaging(8);
  const { limit, offset } = paging;
  const read = useRead("/api/gaps", { root, limit, offset }, { keep: true });
  return (
    <Loaded read={read}>
      {({ results, total }) => (
        <>
          {!total && <p class="muted">There are none.</p>}
          <ul class="items gaps">
            {results.map(({ path, line, kind, name, reason }) => (
              <li>
                <code>
                  {path}
                  {line && `:${line}`}
                </code>
                <p class="muted">
                  {kind}
                  {name && <code> {name}</code>}: {reason}
                </p>
              </li>
            ))}
          </ul>
          <Pager total={total} {...paging} />
        </>
      )}
    </Loaded>
  );
}
