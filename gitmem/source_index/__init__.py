"""Indexed source: the modules, functions and documents of code roots, in a cache of their own."""
