"""Decides how likely a memory is to bear on a prompt. Unlike ranking, it can reject every hit."""
