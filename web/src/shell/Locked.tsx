import { KeyRound } from "lucide-preact";
import { useState } from "preact/hooks";
import { keepToken, token } from "../api/token";
import { Button } from "../parts/Button";
import { Empty } from "../parts/Empty";
import { Notice } from "../parts/Notice";

export function Locked() {
  const [typed, setTyped] = useState("");
  function unlock(event: Event) {
    event.preventDefault();
    keepToken(encodeURIComponent(typed.trim().replace(/.*token=/, "")));
    location.reload();
  }
  return (
    <main class="locked">
      <h1 class="unseen">gitmem</h1>
      <Empty icon={KeyRound} title="This page needs its token">
        <p>
          Open the address that <code>gitmem serve</code> printed, or paste it here. Each run has a
          new token, and <code>gitmem status</code> repeats it.
        </p>
        {token() && (
          <Notice tone="danger">
            That token is wrong, or is from an earlier run of the server.
          </Notice>
        )}
        <form class="row" onSubmit={unlock}>
          <input
            aria-label="Address or token"
            placeholder="Address or token"
            required
            onInput={(event) => setTyped(event.currentTarget.value)}
          />
          <Button type="submit" tone="primary">
            Unlock
          </Button>
        </form>
      </Empty>
    </main>
  );
}
