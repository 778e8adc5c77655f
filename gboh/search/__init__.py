"""Exact searches over the rules. docs/search.md explains the idea."""
