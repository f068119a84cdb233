/** Lines of source, numbered as in their file. */
export function Code({ text, firstLine }: { text: string; firstLine: number }) {
  return (
    <pre class="code" tabIndex={0} style={{ counterReset: `line ${firstLine - 1}` }}>
      {text
        .replace(/\n$/, "")
        .split("\n")
        .map((line) => (
          <span>{line + "\n"}</span>
        ))}
    </pre>
  );
}
