"""What agents are told, and how a store is kept tidy."""
