"""Pins the code that a memory cites, and finds out later whether it has moved or changed."""
