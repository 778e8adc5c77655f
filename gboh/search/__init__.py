"""Exact searches over the rules. docs/architecture.md explains the idea."""
