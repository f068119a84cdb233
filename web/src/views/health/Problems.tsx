import { toMemory } from "../../address";
import { useRead } from "../../api/read";
import { Badge, State } from "../../parts/Badge";
import { Card } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Pager, usePaging } from "../../parts/Pager";
import { Sentence } from "../../parts/Sentence";
import { counted } from "../../words";

export function Problems() {
  const read = useRead("/api/check", {});
  const paging = usePaging(6);
  const { errors = 0, warnings = 0 } = read.data ?? {};
  const tally = (
    <>
      {errors > 0 && <Badge tone="danger">{counted(errors, "error")}</Badge>}
      {warnings > 0 && <Badge tone="warning">{counted(warnings, "warning")}</Badge>}
    </>
  );
  return (
    <Card title="Problems" aside={tally}>
      <Loaded read={read}>
        {({ problems, checked }) => (
          <>
            {!problems.length && (
              <p class="card-body muted">None in {counted(checked, "memory")}.</p>
            )}
            <ul class="items">
              {problems
                .toSorted((a, b) => a.severity.localeCompare(b.severity))
                .slice(paging.offset, paging.offset + paging.limit)
                .map(({ path, line, severity, message }) => (
                  <li>
                    <div class="row">
                      <code class="grow">
                        {/\.md$/i.test(path) ? (
                          <a href={toMemory(path.slice(0, -3))}>{path}</a>
                        ) : (
                          path
                        )}
                        :{line}
                      </code>
                      <State of={severity} />
                    </div>
                    <p class="muted">
                      <Sentence text={message} />
                    </p>
                  </li>
                ))}
            </ul>
            <Pager total={problems.length} {...paging} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
