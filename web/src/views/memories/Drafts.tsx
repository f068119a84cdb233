import { Pencil } from "lucide-preact";
import { here, useParameters } from "../../address";
import { NEW, useDrafts } from "./editor/draft";

/** The way back to each draft that is not on screen. */
export function Drafts() {
  const parameters = useParameters();
  const open = { add: NEW, edit: parameters.get("id") }[parameters.get("pane") ?? ""];
  const others = [...useDrafts()].filter(([name]) => name !== open);
  if (!others.length) return null;
  return (
    <nav class="drafts" aria-label="Unsaved drafts">
      {others.map(([name, { form }]) => (
        <a key={name} class="row" href={here(name === NEW ? ADDING : { id: name, pane: "edit" })}>
          <Pencil />
          <span class="grow" dir="auto">
            Unsaved draft: {form.title || name || "a new memory"}
          </span>
        </a>
      ))}
    </nav>
  );
}

const ADDING = { pane: "add" };
