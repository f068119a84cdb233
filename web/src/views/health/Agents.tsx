import { useRead } from "../../api/read";
import type { Schema } from "../../api/types";
import { State } from "../../parts/Badge";
import { Card, Time } from "../../parts/Facts";
import { Loaded } from "../../parts/Loaded";
import { Sentence } from "../../parts/Sentence";
import { Wiring } from "./Wiring";

export function Agents() {
  const read = useRead("/api/hosts", {}, { everySeconds: 5 });
  return (
    <Card title="Agents">
      <Loaded read={read}>
        {({ results }) => (
          <ul class="items">
            {results
              .toSorted((a, b) => Number(b.detected) - Number(a.detected))
              .map((host) => (
                <Host key={host.host} of={host} />
              ))}
          </ul>
        )}
      </Loaded>
    </Card>
  );
}

function Host({ of: host }: { of: Schema["HostState"] }) {
  const { name, detected, state, scopes, last_seen, problem } = host;
  const edited = scopes.filter((scope) => scope !== "plugin");
  return (
    <li class="row wrap">
      <div class="grow lead">
        <div class="row">
          <strong>{name}</strong>
          {state !== "not connected" && <State of={state} />}
        </div>
        <p class="muted small">
          {detected ? "Detected" : "Not detected"}
          {scopes.length
            ? ` · connected through ${scopes.join(" and ")} settings`
            : " · not connected"}
          {last_seen && (
            <>
              {" · last seen "}
              <Time of={last_seen} />
            </>
          )}
        </p>
        {problem && (
          <p class="small">
            <Sentence text={problem} />
          </p>
        )}
      </div>
      {(!scopes.length || state === "incomplete") && <Wiring host={host} verb="connect" />}
      {edited.length > 0 && <Wiring host={host} verb="disconnect" />}
    </li>
  );
}
