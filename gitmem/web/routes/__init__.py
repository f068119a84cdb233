"""One group of routes a file. Each translates a request into a call of the facade."""
