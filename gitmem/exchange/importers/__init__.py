"""One format a file. Each `read(source)` adds records to the source, and knows no store."""
