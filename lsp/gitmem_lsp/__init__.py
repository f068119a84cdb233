"""The language server. It translates between the protocol and `gitmem.ide`, and holds no rule."""


def serve(store: str | None = None) -> int:
    """Talk to an editor on standard input and output until it leaves. Gives the exit status."""
    from gitmem_lsp.quick_start import import_protocol_types

    import_protocol_types()
    from gitmem_lsp.features import make_server

    return make_server(store).serve()
