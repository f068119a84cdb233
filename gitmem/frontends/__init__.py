"""The ways in for people and agents. Each translates to and from the store, and holds no rule."""
