"""Holds code to what its tokens leave out, unless that is surely layout.

The tokens of `lexing` find code, and are lax: they drop all comments and spacing, and misread
some strings. A reader here goes over a file again and marks whatever else could have a meaning.
What it is unsure of it marks as text, and a language with no reader is all text.

Pins hold digests of these marks, so they are stored format too.
"""
