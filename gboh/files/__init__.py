"""Reading and writing the files that people keep: lists, armies, rules and collections."""
