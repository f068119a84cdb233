import { to } from "../../address";
import type { Schema } from "../../api/types";
import { Badge } from "../../parts/Badge";
import { Code } from "../../parts/Code";
import { Facts } from "../../parts/Facts";
import { Markdown } from "../../parts/Markdown";
import { Notice } from "../../parts/Notice";
import { Problems } from "../../parts/Problems";
import { WithCode } from "../../parts/Sentence";
import { capitalised, dated, spaced } from "../../words";
import { Connections } from "./Connections";
import type { Form } from "./editor/form";
import { Evidence } from "./Evidence";
import { Runs } from "./Runs";
import { Sources } from "./Sources";
import { marksOf, Signature, WhyInactive } from "./Standing";

type Memory = Schema["Memory"];

export function Contents({ detail }: { detail: Schema["Detail"] }) {
  const { memory, rendered, labels, cited, runs } = detail;
  const description = memory?.fields.description;
  return (
    <div class="contents">
      <div class="stack loose">
        {!memory && (
          <Notice tone="warning">This memory was deleted. History keeps its text.</Notice>
        )}
        {memory && <WhyInactive memory={memory} labels={labels} />}
        {memory && <Problems of={memory.problems} />}
        {typeof description === "string" && (
          <p class="muted description" dir="auto">
            <WithCode text={description} />
          </p>
        )}
        {rendered ? (
          <Markdown tree={rendered.tree} title={rendered.title} />
        ) : (
          memory && <IndexedSource memory={memory} />
        )}
        {memory && (
          <>
            <Sources cited={cited} />
            <Runs of={runs} />
            <Connections memory={memory} labels={labels} />
            {rendered && <Evidence id={memory.id} />}
            <details class="raw">
              <summary>Raw fields</summary>
              <pre tabIndex={0}>{JSON.stringify(memory.fields, null, 2)}</pre>
            </details>
          </>
        )}
      </div>
      {memory &&
        (rendered ? (
          <MemoryFacts memory={memory} form={rendered.form} />
        ) : (
          <SourceFacts memory={memory} />
        ))}
    </div>
  );
}

export function MemoryFacts({ memory, form }: { memory: Memory; form?: Form }) {
  const [written] = marksOf(memory, "generated");
  // Those of an earlier text stay in the header, and no longer count.
  const reviews = marksOf(memory, "verified").filter(
    ({ by }) =>
      memory.trust === (`${by}`.startsWith("human:") ? "human-reviewed" : "machine-confirmed"),
  );
  const { session, stale_after } = memory.fields;
  return (
    <Facts
      of={{
        Lifecycle: capitalised(memory.inactive.join(", ") || (memory.faded ? "faded" : "active")),
        Review: (
          <>
            {capitalised(spaced(memory.trust))}
            {reviews.map((mark) => (
              <div class="muted">
                <Signature of={mark} />
              </div>
            ))}
          </>
        ),
        Status: memory.status,
        Tier: memory.tier,
        Scope: memory.scope,
        Tags: memory.tags.length > 0 && <Tags tags={memory.tags} />,
        When: form?.when,
        "Applies to": form?.applies_to && <code class="globs">{form.applies_to}</code>,
        Importance: `${memory.importance} of 10`,
        Confidence: `${Math.round(memory.confidence * 100)}%`,
        References: memory.references,
        Created: dated(memory.created),
        Updated: dated(memory.updated),
        Expires: typeof stale_after === "string" && dated(stale_after),
        Written: written && <Signature of={written} />,
        Session: typeof session === "string" && (
          <a href={to("/sessions", { id: session })}>{session}</a>
        ),
      }}
    />
  );
}

export const Tags = ({ tags }: { tags: string[] }) => (
  <span class="row wrap tags">
    {tags.map((tag) => (
      <Badge>{tag}</Badge>
    ))}
  </span>
);

function IndexedSource({ memory }: { memory: Memory }) {
  return (
    <>
      <Notice tone="info">
        Indexed source, not a memory. It is read-only: change the file, and ingest it again.
      </Notice>
      <Code text={memory.body} firstLine={Number(memory.fields.start_line) || 1} />
    </>
  );
}

function SourceFacts({ memory: { fields } }: { memory: Memory }) {
  const shown = ["root", "file", "kind", "language"].filter((key) => fields[key]);
  return (
    <Facts of={Object.fromEntries(shown.map((key) => [capitalised(key), `${fields[key]}`]))} />
  );
}
