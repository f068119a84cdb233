import { useOverview } from "../../../api/read";
import { TIERS } from "../../../vocabulary";
import type { Form, Key } from "./form";

type Props = { form: Form; isNew: boolean; wholeFile: boolean; onChange: (form: Form) => void };
type Typing = { currentTarget: { value: string } };

export function Fields({ form, isNew, wholeFile, onChange }: Props) {
  const overview = useOverview().data;
  const types = [...Object.keys(overview?.types ?? {}), ...(overview?.suggested_types ?? [])];
  const bound = (key: Key) => ({
    value: form[key],
    onInput: (event: Typing) => onChange({ ...form, [key]: event.currentTarget.value }),
  });
  if (wholeFile) {
    return (
      <label class="field">
        File
        <textarea class="text" rows={26} spellcheck={false} {...bound("file")} />
      </label>
    );
  }
  return (
    <div class="fields">
      <label class="field whole">
        Title
        <input dir="auto" placeholder={isNew ? "The text's first line" : ""} {...bound("title")} />
      </label>
      <label class="field whole">
        Text
        <textarea
          class="text"
          dir="auto"
          rows={12}
          required={isNew}
          placeholder="Markdown. [[name]] links to another memory."
          {...bound("body")}
        />
      </label>
      <label class="field">
        Type
        <input list="types" {...bound("type")} />
      </label>
      <label class="field">
        Tier
        <select {...bound("tier")} value={form.tier || "working"}>
          {TIERS.map((tier) => (
            <option>{tier}</option>
          ))}
        </select>
      </label>
      <label class="field">
        Scope
        <input list="scopes" placeholder="Default" {...bound("scope")} />
      </label>
      <label class="field">
        Importance
        <input type="number" min={1} max={10} placeholder="1 to 10" {...bound("importance")} />
      </label>
      <label class="field">
        Confidence
        <input
          type="number"
          min={0}
          max={1}
          step="any"
          placeholder="0 to 1"
          {...bound("confidence")}
        />
      </label>
      <label class="field">
        Status
        <input {...bound("status")} />
      </label>
      <label class="field whole">
        Tags
        <input placeholder={'With commas between them: db, "Smith, John"'} {...bound("tags")} />
      </label>
      <label class="field whole">
        When it matters
        <input dir="auto" placeholder="Such as: answering review comments" {...bound("when")} />
      </label>
      <label class="field whole">
        Applies to files
        <textarea
          rows={1}
          spellcheck={false}
          placeholder="One glob a line: src/**/*.go"
          {...bound("applies_to")}
        />
      </label>
      <label class="field whole">
        Sources
        <textarea
          rows={2}
          spellcheck={false}
          placeholder="One a line: a URL, PATH#L10-L24 or PATH::symbol"
          {...bound("sources")}
        />
      </label>
      <Suggestions id="types" of={types} />
      <Suggestions id="scopes" of={["global", ...Object.keys(overview?.scopes ?? {})]} />
    </div>
  );
}

const Suggestions = ({ id, of }: { id: string; of: string[] }) => (
  <datalist id={id}>
    {[...new Set(of)].map((value) => (
      <option value={value} />
    ))}
  </datalist>
);
