"""The caches: SQLite and Tantivy. All they hold is derived from the files and git."""
