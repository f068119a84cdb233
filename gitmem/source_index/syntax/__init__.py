"""What tree-sitter finds in one source file. The only importer of the grammars."""
