"""Lists to and from spreadsheets."""
