"""The module system of each language."""
