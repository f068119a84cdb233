"""Puts the memories that match a query in order, by their words and optionally by meaning."""
