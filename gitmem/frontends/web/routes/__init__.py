"""The routes, one group a file. Each translates a request into a call on the store."""
