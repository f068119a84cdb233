"""Traces imports and calls to definitions, as far as names and declared types tell."""
