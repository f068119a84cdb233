"""Search by meaning: a local model, its vectors, and how near they are."""
