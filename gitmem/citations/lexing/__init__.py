"""Cuts source into tokens that layout does not alter, and finds the symbols among them.

Pins hold digests of these tokens and the names of these symbols, so what this package makes of
a text is stored format. To change it, add a new version and keep this one for old pins.
It uses no tree-sitter grammar, so a pin verifies alike in every install. What the tokens leave
out is checked by `strict`.
"""
