"""The hosts' transcripts, with a reader for each. No host promises its format."""
