"""A competition, whole: its records and its use cases. These formats are our additions to the rules.

A use case takes `Records` and returns a `Change`. The command line keeps those in a folder, and the app in a browser.
"""
