import { createTwoFilesPatch, diffWordsWithSpace } from "diff";

const KINDS: Record<string, string> = { "+": "added", "-": "removed", "@": "gap", "\\": "gap" };
const LONGEST_COMPARED = 2000;

/** A unified diff. Where one line replaced another, the words that differ stand out. */
export function Diff({ unified }: { unified: string }) {
  const all = unified.replace(/\n$/, "").split(/\r?\n/);
  const lines = all.slice(all.findIndex((line) => line.startsWith("@@")) + 1);
  if (!unified) return <p class="muted">Nothing differs.</p>;
  return (
    <div class="diff">
      {lines.map((line, index) => {
        const kind = KINDS[line.charAt(0)];
        if (kind === "gap") return <div class="gap">{line.startsWith("@") ? "⋯" : line}</div>;
        if (!kind) return <div>{line.replace(/^ /, "") || " "}</div>;
        const Tag = kind === "added" ? "ins" : "del";
        return <Tag>{marked(line.slice(1), counterpart(lines, index)) || " "}</Tag>;
      })}
    </div>
  );
}

/** What differs between two versions of a file, but for the stamp that every edit renews. */
export function Between({ old, now }: { old: string; now: string }) {
  const plain = (text: string) => `${text.replace(/^generated: \{.*\n/m, "").trimEnd()}\n`;
  const [before, after] = [plain(old), plain(now)];
  const patch = createTwoFilesPatch("", "", before, after, "", "", { context: 1 });
  return <Diff unified={before === after ? "" : patch} />;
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

/** A text, with the words that the other lacks standing out. */
export function marked(line: string, other?: string) {
  if (!line || other === undefined || line.length + other.length > LONGEST_COMPARED) return line;
  const parts = diffWordsWithSpace(other, line).filter((part) => !part.removed);
  return parts.map((part) => (part.added ? <mark>{part.value}</mark> : part.value));
}
