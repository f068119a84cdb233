// A draft, moved on top of what someone else has saved since it began.

import { applyPatch, structuredPatch } from "diff";
import { changedKeys, listed, type Form, type Key } from "./form";

type Versions = [base: string, mine: string, theirs: string];
type Merged = { value: string; clashed: boolean };

const SEPARATORS: Partial<Record<Key, string>> = { tags: ", ", sources: "\n" };

/** Where both changed the same thing mine stays, and its key is among the `clashes`. */
export function rebased(base: Form, mine: Form, theirs: Form) {
  const form = { ...theirs };
  const clashes: Key[] = [];
  for (const key of changedKeys(base, mine)) {
    if (mine[key] === theirs[key]) continue;
    const versions: Versions = [base[key], mine[key], theirs[key]];
    const separator = SEPARATORS[key];
    const { value, clashed } = separator ? mergedList(versions, separator) : mergedText(versions);
    form[key] = value;
    if (clashed) clashes.push(key);
  }
  return { form, clashes };
}

/** What either added is in, and what either removed is out. */
function mergedList(versions: Versions, separator: string): Merged {
  const [base, mine, theirs] = versions.map((text) => listed(text, separator.charAt(0)));
  const items = [...new Set([...theirs!, ...mine!])].filter(
    (item) => !base!.includes(item) || (mine!.includes(item) && theirs!.includes(item)),
  );
  return { value: items.join(separator), clashed: false };
}

/** Each of their changes is tried by itself, so that one clash does not cost the others. */
function mergedText([base, mine, theirs]: Versions): Merged {
  const patch = structuredPatch("", "", `${base}\n`, `${theirs}\n`, "", "", { context: 1 });
  let [text, clashed] = [`${mine}\n`, false];
  for (const hunk of patch.hunks.toReversed()) {
    const patched = applyPatch(text, { ...patch, hunks: [hunk] });
    if (patched === false) clashed = true;
    else text = patched;
  }
  return { value: text.slice(0, -1), clashed };
}
