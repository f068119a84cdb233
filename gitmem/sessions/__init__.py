"""What sessions did, and the runs that stand as evidence for memories."""
