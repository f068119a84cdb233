"""Tells whether two memories about the same code disagree, by a value or by a negation.

The code that they share gives them a subject, so they need far fewer words in common than
`delivery/likeness.py` asks of any two texts. They are compared clause by clause.
"""
