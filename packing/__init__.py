"""`make site`: the app as a static site, and as one file. docs/architecture.md says how it runs."""
