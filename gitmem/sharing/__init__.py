"""A store on more than one disk: sync, merging, backups and snapshots."""
