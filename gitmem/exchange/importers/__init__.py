"""One module per format. Each `read(source)` adds records to `source`, and never uses the store."""
