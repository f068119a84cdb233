"""Cuts source into tokens that layout does not alter, and finds the symbols among them.

Pins hold digests of these tokens and the names of these symbols, so what this package makes of
a text is stored format. A change to it is a new version, beside this one, which old pins keep.
It uses no grammar, so a pin verifies alike in every install.
"""
