"""One kind of read per file. Each takes a view of the store and returns frozen results."""
