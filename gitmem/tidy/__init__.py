"""Proposes changes that make a store tidier, and carries out those that a person accepts."""
