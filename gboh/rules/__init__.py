"""The rules of competition play. Nothing here reads a file, prints or searches."""
