"""The names of the relations that a graph adds to the memories and their links."""

SIMILAR, CITES, ABOUT = "similar", "cites", "about"
