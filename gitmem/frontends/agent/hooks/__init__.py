"""The hooks, which tell an agent memories unasked. One runs at every prompt, so import little."""
