"""The readers of older formats. Each turns what a release has stored into the newest format, on the way in.

docs/formats.md names the few that lie elsewhere. gboh writes only the newest. tests/saved/ has a sample of each.
"""
