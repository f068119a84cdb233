import { to } from "../address";
import { useRead } from "../api/read";
import { dated } from "../words";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** Whether what is shown matches the files, and when that was last made sure. */
export function Freshness({ connected }: { connected: boolean }) {
  const { data, error } = useRead("/api/overview", {}, { everySeconds: 30 });
  const [tone, text] = !connected
    ? ["danger", "Disconnected"]
    : error
      ? ["danger", "Index unreadable"]
      : data
        ? ["good", "Index fresh"]
        : ["warning", "Indexing…"];
  return (
    <a
      class={`freshness ${tone}`}
      href={to("/health")}
      title={data && `The index last matched the files on ${dated(data.checked)}`}
    >
      <span class="dot" />
      <span role="status">{text}</span>
      {data && <span class="muted wide-only">checked {clock.format(new Date(data.checked))}</span>}
    </a>
  );
}
