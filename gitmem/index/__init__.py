"""The caches. They hold nothing that the files and git do not, and follow both."""
