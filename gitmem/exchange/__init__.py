"""Moving memories in from other tools, and out to them."""
