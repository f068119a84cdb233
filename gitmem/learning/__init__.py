"""Reads the hosts' past sessions into digests, and has a model draw memories from those."""

OWN_RUN_VARIABLE = "GITMEM_LEARNING"
"""Set for a host that `learn` runs. Hooks do nothing there."""
