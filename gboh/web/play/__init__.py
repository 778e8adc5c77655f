"""The pages for the table: an army's printed sheets, the match sheet, Play and the odds."""
