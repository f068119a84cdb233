import { useQuery } from "@tanstack/preact-query";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import { useCanWrite } from "../../api/read";
import type { Schema } from "../../api/types";
import { useWrite } from "../../api/write";
import { Button } from "../../parts/Button";
import { Switch } from "../../parts/Controls";
import { Dialog } from "../../parts/Dialog";
import { Diff } from "../../parts/Diff";
import { Loaded } from "../../parts/Loaded";
import { Notice, WriteError } from "../../parts/Notice";
import { say } from "../../shell/Toast";
import { capitalised } from "../../words";

type Props = { host: Schema["HostState"]; verb: "connect" | "disconnect" };

/** Edits a host's settings, after showing how. */
export function Wiring({ host, verb }: Props) {
  const [open, setOpen] = useState(false);
  const title = `${capitalised(verb)} ${host.name}`;
  if (!useCanWrite()) return null;
  return (
    <>
      <Button aria-label={title} onClick={() => setOpen(true)}>
        {capitalised(verb)}
      </Button>
      {open && (
        <Dialog title={title} size="wide" onClose={() => setOpen(false)}>
          <Plan host={host} verb={verb} onClose={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}

function Plan({
  host: { host, name, scopes, has_project },
  verb,
  onClose,
}: Props & { onClose: () => void }) {
  const [user, setUser] = useState(
    !has_project || (scopes.includes("user") && !scopes.includes("project")),
  );
  const send = (dry_run: boolean) =>
    call("post", `/api/hosts/{host}/${verb}`, { host, body: { user, dry_run } });
  const plan = useQuery({ queryKey: [verb, host, user], queryFn: () => send(true) });
  const write = useWrite(send, ({ changed, notes }) => {
    const text = changed ? `${capitalised(verb)}ed ${name}` : "Nothing changed";
    say({ text, tone: changed ? "good" : "plain", notes });
    onClose();
  });
  const isIdle = verb === "disconnect" && plan.data?.files.every(({ diff }) => !diff);
  return (
    <div class="stack">
      {has_project ? (
        <Switch label="In my own settings, for every project" value={user} onChange={setUser} />
      ) : (
        <p class="muted">
          This store has no project, so this is in your own settings, for every project.
        </p>
      )}
      {isIdle && (
        <Notice tone="info">
          {user ? "Your own" : "This project's"} settings do not connect {name}, so nothing would
          change.
        </Notice>
      )}
      <div class="stack plan" tabIndex={0}>
        <Loaded read={plan}>
          {({ files }) =>
            files.map(({ path, action, diff }) => (
              <>
                <p>
                  <code>{path}</code>{" "}
                  <span class="muted">
                    {action === "unchanged" ? "stays as it is" : `will be ${action}`}
                  </span>
                </p>
                {diff && <Diff unified={diff} />}
              </>
            ))
          }
        </Loaded>
      </div>
      <WriteError error={write.error} />
      <div class="row wrap end">
        {verb === "connect" && (
          <p class="grow muted lead">Connecting lets agents be told what this store says.</p>
        )}
        <Button onClick={onClose}>Cancel</Button>
        <Button
          tone="primary"
          busy={write.isPending || !plan.data}
          onClick={() => write.mutate(false)}
        >
          {capitalised(verb)}
        </Button>
      </div>
    </div>
  );
}
