"""Tells a minor change of code: one of annotations, docstrings or the names of locals.

In doubt a change is not minor, since nobody is warned of one that is.
"""
