// What the editor holds, and the requests that are made of it.

import type { Schema } from "../../../api/types";

export type Form = Schema["Rendered"]["form"];
export type Key = keyof Form;

export const BLANK: Form = {
  title: "",
  type: "fact",
  tags: "",
  scope: "",
  tier: "",
  status: "",
  importance: "",
  confidence: "",
  when: "",
  applies_to: "",
  sources: "",
  body: "",
  file: "",
};

const NOT_SET_AS_KEYS: Key[] = ["sources", "body", "file"];

/** The fields of `form` that differ from `base`. */
export const changes = (base: Form, form: Form): Partial<Form> =>
  Object.fromEntries(Object.entries(form).filter(([key, text]) => base[key as Key] !== text));

export const differ = (base: Form, form: Form) => Object.keys(changes(base, form)).length > 0;

const lines = (text: string) =>
  text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);

/** The keys of the header that were given another value, and those that were emptied. */
function headerChanges(base: Form, form: Form) {
  const keys = Object.keys(changes(base, form)) as Key[];
  const changed = keys.filter((key) => !NOT_SET_AS_KEYS.includes(key));
  const given = changed.filter((key) => form[key].trim());
  const valueOf = (key: Key) => (key === "applies_to" ? lines(form[key]) : form[key].trim());
  return {
    set: Object.fromEntries(given.map((key) => [key, valueOf(key)])),
    unset: changed.filter((key) => !given.includes(key)),
  };
}

export const additionOf = (form: Form): Schema["Add"] => ({
  text: form.body,
  set: headerChanges(BLANK, form).set,
  cite: lines(form.sources),
});

/** Only what was changed is sent, so every other byte of the file stays. */
export function editOf(base: Form, form: Form, lineEnd: string): Schema["Edit"] {
  if (form.file !== base.file) return { raw: form.file.replaceAll("\n", lineEnd) };
  const [had, has] = [lines(base.sources), lines(form.sources)];
  return {
    ...headerChanges(base, form),
    body: form.body === base.body ? null : form.body,
    cite: has.filter((source) => !had.includes(source)),
    uncite: had.filter((source) => !has.includes(source)),
  };
}
