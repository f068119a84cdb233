import { CircleCheck } from "lucide-preact";
import { to } from "../../address";
import { call } from "../../api/client";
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
            <Command text={fix} />
            {code === "uncommitted" && <Commit />}
            {/^gitmem (tidy|review)/.test(fix) && (
              <a class="button" href={to("/review")}>
                Review
              </a>
            )}
          </div>
        </Notice>
      ))}
    </div>
  );
}

export const Command = ({ text }: { text: string }) => (
  <span class="row command">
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
