import { CircleCheck, Terminal } from "lucide-preact";
import { to } from "../../address";
import { call } from "../../api/client";
import { useCanWrite } from "../../api/read";
import type { Schema } from "../../api/types";
import { report } from "../../api/write";
import { Action } from "../../parts/Action";
import { CopyButton } from "../../parts/Button";
import { Notice } from "../../parts/Notice";
import { Sentence } from "../../parts/Sentence";

export function Faults({ of }: { of: Schema["Fault"][] }) {
  if (!of.length) {
    return (
      <div class="notice good">
        <CircleCheck /> <strong>The store has no faults</strong>
      </div>
    );
  }
  return (
    <div class="stack faults">
      {of.map(({ code, message, fix }) => (
        <Notice tone="warning">
          <div class="row wrap">
            <strong class="grow">
              <Sentence text={message} />
            </strong>
            <Remedy code={code} fix={fix} />
          </div>
        </Notice>
      ))}
    </div>
  );
}

/** The page's own way to mend a fault, or else the command that does. */
function Remedy({ code, fix }: { code: string; fix: string }) {
  const canWrite = useCanWrite();
  if (code === "uncommitted" && canWrite) return <Commit />;
  if (code === "broken-files") return <span class="muted">They are listed under Problems.</span>;
  if (!/^gitmem (tidy|review)/.test(fix)) return <Command text={fix} />;
  return (
    <a class="button" href={to("/review")}>
      Review
    </a>
  );
}

export const Command = ({ text }: { text: string }) => (
  <span class="row command">
    <Terminal role="img" aria-label="In a terminal" />
    <code>{text}</code>
    <CopyButton text={text} label={`Copy: ${text}`} />
  </span>
);

const Commit = () => (
  <Action
    label="Commit"
    send={(reason, op_id) => call("post", "/api/commit", { body: { reason, op_id } })}
    onDone={report}
    ask={{ title: "Commit the changes", explanation: "Hand edits go into history as they are." }}
  />
);
