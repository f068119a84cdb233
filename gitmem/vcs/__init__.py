"""Git: where a store lives, its history, and the transaction that changes it."""
