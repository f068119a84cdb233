"""What this clone remembers of its own use. It lives in `local/`, and is never pushed."""
