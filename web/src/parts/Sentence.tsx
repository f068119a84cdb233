import { capitalised } from "../words";

/** A line of plain text, in which code stands in backticks. */
export function WithCode({ text }: { text: string }) {
  const parts = text.split(/`([^`]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

/** A message from the server. One that starts with a key, an id or a path keeps its case. */
export const Sentence = ({ text }: { text: string }) => (
  <WithCode text={/^(?!gitmem)[a-z]+ /.test(text) ? capitalised(text) : text} />
);
