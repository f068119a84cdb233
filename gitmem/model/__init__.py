"""The format: text in, memories and problems out. Nothing here touches a disk."""
