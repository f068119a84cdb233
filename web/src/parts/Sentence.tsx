import { capitalised } from "../words";

/** A message from the server, whose commands stand in backticks. */
export function Sentence({ text }: { text: string }) {
  // One that starts with an id or a path keeps its case.
  const parts = (/^[a-z]+ /.test(text) ? capitalised(text) : text).split(/`([^`]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}
