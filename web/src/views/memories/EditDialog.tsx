import { go, here, useParameters } from "../../address";
import { Dialog } from "../../parts/Dialog";
import { Detail } from "./Detail";

/** The editor over another view, which is as it was once the edit is saved. */
export function EditDialog() {
  const parameters = useParameters();
  const id = parameters.get("id");
  if (!id || parameters.get("pane") !== "edit") return null;
  return (
    <Dialog title="Memory" size="full" onClose={() => go(here({ pane: null }), { replace: true })}>
      <div class="reader grow">
        <Detail id={id} />
      </div>
    </Dialog>
  );
}
