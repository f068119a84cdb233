import { diffWordsWithSpace } from "diff";

const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "gap", "\\": "gap" };
const LONGEST_COMPARED = 2000;

/** A unified diff. Where one line replaced another, the words that differ stand out. */
export function Diff({ unified, only }: { unified: string; only?: "added" | "removed" }) {
  const all = unified.replace(/\n$/, "").split(/\r?\n/);
  const lines = all.slice(all.findIndex((line) => line.startsWith("@@")) + 1);
  if (!unified) return <p class="muted">Nothing differs.</p>;
  return (
    <div class={only ? "diff one-side" : "diff"}>
      {lines.map((line, index) => {
        const kind = KINDS[line.charAt(0)];
        if (only && kind !== only) return null;
        if (kind === "gap") return <div class="gap">{line.startsWith("@") ? "⋯" : line}</div>;
        if (!kind) return <div>{line.replace(/^ /, "") || " "}</div>;
        const Tag = kind === "added" ? "ins" : "del";
        return <Tag>{marked(line.slice(1), counterpart(lines, index)) || " "}</Tag>;
      })}
    </div>
  );
}

/** The line that this one replaced or was replaced by, if as many came as went. */
function counterpart(lines: string[], index: number) {
  const isChange = (line?: string) => line?.startsWith("+") || line?.startsWith("-");
  let [start, end] = [index, index];
  while (isChange(lines[start - 1]) && index - start < 20) start--;
  while (isChange(lines[end]) && end - index < 20) end++;
  const removed = lines.slice(start, end).filter((line) => line.startsWith("-")).length;
  if (removed * 2 !== end - start) return undefined;
  return lines[index < start + removed ? index + removed : index - removed]?.slice(1);
}

function marked(line: string, other?: string) {
  if (!line || other === undefined || line.length + other.length > LONGEST_COMPARED) return line;
  const parts = diffWordsWithSpace(other, line).filter((part) => !part.removed);
  return parts.map((part) => (part.added ? <mark>{part.value}</mark> : part.value));
}
