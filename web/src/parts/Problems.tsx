import type { Schema } from "../api/types";
import { Notice } from "./Notice";
import { Sentence } from "./Sentence";

const MOST = 10;

export function Problems({ of }: { of: Schema["Problem"][] }) {
  if (!of.length) return null;
  return (
    <Notice tone={of.some((one) => one.severity === "error") ? "danger" : "warning"}>
      {of.slice(0, MOST).map(({ line, message }) => (
        <p>
          Line {line}: <Sentence text={message} />
        </p>
      ))}
      {of.length > MOST && <p>And {of.length - MOST} more.</p>}
    </Notice>
  );
}
