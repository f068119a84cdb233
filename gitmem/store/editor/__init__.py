"""The interface for editors: a store that is read with the unsaved buffers laid over it."""
