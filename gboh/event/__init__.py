"""A competition: its records, and every change that an organiser can make. Events are our addition to the rules.

A change takes `Records` and returns an `EventChange`. The command line keeps an event in a folder, and the app in a
browser.
"""
