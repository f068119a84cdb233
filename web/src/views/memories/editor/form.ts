// What the editor holds, and the requests that are made of it.

import type { Schema } from "../../../api/types";

export const BLANK = {
  title: "",
  type: "fact",
  tags: "",
  scope: "",
  tier: "",
  status: "",
  importance: "",
  confidence: "",
  sources: "",
  body: "",
  /** The whole file, which is edited in place of all the rest. */
  file: "",
};

export type Form = typeof BLANK;
export type Key = keyof Form;

const HEADER_KEYS = [
  "title",
  "type",
  "tags",
  "scope",
  "tier",
  "status",
  "importance",
  "confidence",
] as const;
const KEYS = Object.keys(BLANK) as Key[];

export const formOf = (memory: Schema["Rendered"]): Form => ({
  title: memory.title,
  type: memory.type,
  tags: memory.tags.join(", "),
  scope: memory.scope,
  tier: memory.tier,
  status: memory.status,
  importance: `${memory.importance}`,
  confidence: `${memory.confidence}`,
  sources: memory.sources.join("\n"),
  body: memory.body,
  // As a text area gives it back.
  file: (memory.text ?? "").replaceAll(/\r\n?/g, "\n"),
});

export const changedKeys = (base: Form, form: Form) =>
  KEYS.filter((key) => base[key] !== form[key]);

export const listed = (text: string, separator: string) =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

/** The keys of the header that were given another value, and those that were emptied. */
export function headerChanges(base: Form, form: Form) {
  const changed = HEADER_KEYS.filter((key) => base[key] !== form[key]);
  const given = changed.filter((key) => form[key].trim());
  return {
    set: Object.fromEntries(given.map((key) => [key, form[key].trim()])),
    unset: changed.filter((key) => !given.includes(key)),
  };
}

/** Only what was changed is sent, so every other byte of the file stays. */
export function editOf(base: Form, form: Form, lineEnd: string): Schema["Edit"] {
  if (form.file !== base.file) return { raw: form.file.replaceAll("\n", lineEnd) };
  const [had, has] = [listed(base.sources, "\n"), listed(form.sources, "\n")];
  return {
    ...headerChanges(base, form),
    body: form.body === base.body ? null : form.body,
    cite: has.filter((source) => !had.includes(source)),
    uncite: had.filter((source) => !has.includes(source)),
  };
}
