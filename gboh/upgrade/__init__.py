"""Every reader of an older format. Each turns what a release has stored into the newest format, on the way in.

No other code asks which format a thing had, and gboh writes only the newest. tests/saved/ has a sample of each.
"""
