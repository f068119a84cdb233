"""Minor changes of JavaScript and TypeScript, by the grammars of the `code` extra."""
