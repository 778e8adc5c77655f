"""The prices and limits in force for a list under one set of rules, and how to tell when they have changed."""
