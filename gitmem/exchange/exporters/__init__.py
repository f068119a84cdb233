"""One format a file. Each `write` fills a target, and changes nothing in the store."""
