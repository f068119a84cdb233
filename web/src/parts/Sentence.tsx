import { hintForPage, readable } from "../hints";
import { capitalised } from "../words";

/** A line of plain text, in which code stands in backticks. */
export function WithCode({ text }: { text: string }) {
  const parts = text.split(/`([^`]+)`/);
  return <>{parts.map((part, index) => (index % 2 ? <code>{part}</code> : part))}</>;
}

/** A message from the server. One that starts with a key, an id or a path keeps its case. */
export const Sentence = ({ text }: { text: string }) => (
  <WithCode text={readable(/^(?!gitmem)[a-z]+ /.test(text) ? capitalised(text) : text)} />
);

/** The server's advice, as far as it holds on the page. */
export function Hint({ text, ...rest }: { text: string; class?: string }) {
  const hint = hintForPage(text);
  if (!hint) return null;
  return (
    <p {...rest}>
      <Sentence text={hint} />
    </p>
  );
}
