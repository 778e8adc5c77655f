"""The sheets for a game at the table: the match sheet, the turn, the odds, and the cardboard to find."""
