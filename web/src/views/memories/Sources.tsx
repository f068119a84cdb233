import { ClipboardCopy, ExternalLink, FileCode } from "lucide-preact";
import type { Schema } from "../../api/types";
import { State } from "../../parts/Badge";
import { CopyButton } from "../../parts/Button";
import { Code } from "../../parts/Code";
import { Diff } from "../../parts/Diff";
import { Section } from "../../parts/Facts";
import { WebLink } from "../../parts/Markdown";
import { Sentence } from "../../parts/Sentence";

export const staleSources = (cited: Schema["Excerpt"][]) =>
  cited.filter((one) => STALE_STATES.includes(one.state));

export const isGone = ({ state }: Schema["Excerpt"]) => state === "gone";

export function Sources({ cited }: { cited: Schema["Excerpt"][] }) {
  if (!cited.length) return null;
  return (
    <Section title="Sources">
      <div class="stack">
        {cited.map((one) =>
          /^https?:\/\//i.test(one.resource) ? (
            <div class="row web-source">
              <ExternalLink />
              <WebLink href={one.resource}>{one.resource}</WebLink>
            </div>
          ) : (
            <CitedCode excerpt={one} />
          ),
        )}
      </div>
    </Section>
  );
}

export function CitedCode({ excerpt }: { excerpt: Schema["Excerpt"] }) {
  const { resource, state, now, reason, diff, text, first, truncated } = excerpt;
  const place = now && now !== resource && state !== "fresh" && (
    <>
      Now at <code>{now}</code>.
    </>
  );
  return (
    <div class="source">
      <div class="row source-head">
        <FileCode />
        <code class="grow">{resource}</code>
        <State of={state} />
        {excerpt.minor && <State of="minor" />}
        <CopyButton text={now ?? resource} label="Copy the place" />
        {text && <CopyButton icon={ClipboardCopy} text={text} label="Copy the lines" />}
      </div>
      {(reason || place) && (
        <p class="muted">
          {reason && <Sentence text={reason.replace(/\.?$/, ". ")} />}
          {place}
        </p>
      )}
      {diff ? <Diff unified={diff} /> : text && <Code text={text} firstLine={first ?? 1} />}
      {truncated && <p class="muted">Only the first lines are shown.</p>}
    </div>
  );
}
