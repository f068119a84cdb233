"""The language server. It translates between the protocol and `gitmem.frontends.editor`."""
