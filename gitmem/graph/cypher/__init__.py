"""Cypher over a cached graph of the memories and the indexed source. It only reads."""
