"""Chooses which memories an agent is told, and words them."""
