"""Notices which memories an agent's edits make stale, whatever tool or command made them."""
