import { ArchiveRestore } from "lucide-preact";
import { call } from "../../api/client";
import type { Schema } from "../../api/types";
import { report } from "../../api/write";
import { Action } from "../../parts/Action";

/** Brings back a memory that was deleted under an editor or a dialog, which stays open. */
export const Undelete = ({ of, label }: { of: Schema["Rendered"]; label: string }) => (
  <Action
    label={label}
    icon={ArchiveRestore}
    send={(_, op_id) =>
      call("post", "/api/restore/{id}", { id: of.id, body: { op_id, if_revision: of.revision } })
    }
    onDone={report}
  />
);
