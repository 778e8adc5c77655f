"""What is printed for players: the roster in each format, the list sheet and the match sheet."""
