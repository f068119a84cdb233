"""Which store is meant, which project a folder belongs to, and how the store is configured."""
