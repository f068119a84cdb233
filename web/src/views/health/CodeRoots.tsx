import { ScanSearch } from "lucide-preact";
import { call } from "../../api/client";
import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { Action } from "../../parts/Action";
import { Badge, State } from "../../parts/Badge";
import { Card, Facts, Time } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { say } from "../../shell/Toast";
import { counted, figure } from "../../words";
import { Gaps } from "./Gaps";

export function CodeRoots() {
  const read = useRead("/api/indexed", {}, { everySeconds: 5 });
  const jobs = (!read.error && read.data?.jobs.slice(0, 5)) || [];
  return (
    <>
      <Card title="Code roots" aside={read.data?.roots.length === 0 && <Ingest name={null} />}>
        <Loaded read={read}>
          {({ roots }) =>
            roots.length ? (
              roots.map((root) => <Root key={root.name} of={root} />)
            ) : (
              <p class="card-body muted">
                No code is indexed. Ingesting makes its modules, functions and documents searchable,
                and adds nothing to the store.
              </p>
            )
          }
        </Loaded>
      </Card>
      {jobs.length > 0 && (
        <Card title="Ingestion jobs">
          <ul class="items">
            {jobs.map((job) => (
              <Job of={job} />
            ))}
          </ul>
        </Card>
      )}
    </>
  );
}

const tallied = (counts: Record<string, number>) =>
  Object.entries(counts)
    .map(([name, count]) => `${figure(count)} ${name}`)
    .join(", ");

function Root({ of: { name, path, ingested, changed, coverage } }: { of: Schema["IndexedRoot"] }) {
  const { parsed, skipped, partial, modules, classes, functions, chunks, imports, calls } =
    coverage;
  return (
    <div class="stack card-body">
      <div class="row wrap">
        <h3>{name}</h3>
        <Badge tone={changed ? "warning" : "good"}>
          {changed ? `${counted(changed, "file")} changed since` : "up to date"}
        </Badge>
        <span class="grow" />
        <Ingest name={name} />
      </div>
      <Facts
        of={{
          Folder: <code>{path}</code>,
          Ingested: <Time of={ingested} />,
          Parsed: tallied(parsed) + (partial ? `; ${figure(partial)} only in part` : ""),
          Skipped: tallied(skipped),
          Holds: tallied({ modules, classes, functions, chunks }),
          Imports: <Resolution of={imports} />,
          Calls: <Resolution of={calls} />,
        }}
      />
      <Gaps root={name} />
    </div>
  );
}

const Resolution = ({ of }: { of: Schema["Resolution"] }) => (
  <>
    {tallied(of)}
    <span class="shares">
      {Object.entries(of).map(([name, count]) => (
        <span class={name} style={{ flex: `${count}` }} />
      ))}
    </span>
  </>
);

const Job = ({
  of: { root, state, started, seconds, read, unchanged, removed, error },
}: {
  of: Schema["Job"];
}) => (
  <li class="row wrap">
    <State of={state} />
    <strong>{root}</strong>
    <span class="grow muted">
      {state === "done"
        ? `${tallied({ read, unchanged, removed })} in ${seconds.toFixed(1)} s`
        : error}
    </span>
    <span class="muted small">
      <Time of={started} />
    </span>
  </li>
);

const Ingest = ({ name }: { name: string | null }) => (
  <Action
    label={name ? "Ingest again" : "Ingest"}
    icon={ScanSearch}
    send={() => call("post", "/api/ingest", { body: { name } })}
    onDone={({ job }) => say({ text: `Ingested ${counted(job.read, "file")} of ${job.root}` })}
  />
);
