"""Keeps and searches the digests of past sessions, which never leave this clone."""
