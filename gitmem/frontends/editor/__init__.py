"""What an editor can show of memories, and do with them. It knows no protocol.

Files are absolute paths with links resolved, and places are offsets into their text. A feature is
a function of an `OpenFile`: one file, read against one store with the unsaved buffers laid over it.
"""
