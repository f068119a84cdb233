"""What gitmem tells an agent unasked. The prompt hook runs at every prompt: mind the imports."""
