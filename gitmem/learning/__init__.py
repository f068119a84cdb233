"""Reads the hosts' past sessions into digests, and has a model draw memories from those."""
