"""One read a file: each takes a view of the store and returns frozen results."""
