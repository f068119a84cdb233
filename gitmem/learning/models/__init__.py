"""The models that `learn --with` can ask: a host's own program, or an endpoint."""
