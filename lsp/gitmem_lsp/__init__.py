"""The package reserved for the language server: the only one that may know LSP."""
