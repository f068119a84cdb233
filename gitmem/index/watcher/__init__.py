"""Watches a store while a server runs, so that reads in any process need not scan its files."""
