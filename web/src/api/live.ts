import { useEffect, useRef, useState } from "preact/hooks";
import { addressOf } from "./client";
import { answers, refresh } from "./read";
import { token } from "./token";

const CALM_MS = 150;

export type Liveness = "connecting" | "live" | "lost";

/** Reads again whenever the store changes, and after any time in which it might have. */
export function useLiveChanges(): Liveness {
  const [liveness, setLiveness] = useState<Liveness>("connecting");
  const heard = useRef(false);
  const visible = useVisible();
  useEffect(() => {
    // A browser allows few connections to one server, so a hidden tab gives its own up.
    if (!visible) return;
    const events = new EventSource(addressOf("/api/events", { token: token() }));
    let timer = 0;
    // Reads that are under way may be older than the change, but must be let finish:
    // in a burst of changes they would else be started anew forever.
    const refreshWhenCalm = () => {
      timer = answers.isFetching() ? setTimeout(refreshWhenCalm, CALM_MS) : 0;
      if (!timer) void refresh();
    };
    const refreshSoon = () => (timer ||= setTimeout(refreshWhenCalm, CALM_MS));
    events.onmessage = () => {
      setLiveness("live");
      if (heard.current) refreshSoon();
      heard.current = true;
    };
    events.onerror = () => {
      setLiveness("lost");
      heard.current = true;
      // Refused, not unreachable: a new server has another token.
      if (events.readyState === EventSource.CLOSED) void refresh();
    };
    // No event tells of what is only in this clone, such as a proposal hidden in a terminal.
    addEventListener("focus", refreshSoon);
    return () => {
      removeEventListener("focus", refreshSoon);
      clearTimeout(timer);
      events.close();
    };
  }, [visible]);
  return liveness;
}

function useVisible() {
  const [visible, setVisible] = useState(!document.hidden);
  useEffect(() => {
    const notice = () => setVisible(!document.hidden);
    document.addEventListener("visibilitychange", notice);
    return () => document.removeEventListener("visibilitychange", notice);
  }, []);
  return visible;
}
