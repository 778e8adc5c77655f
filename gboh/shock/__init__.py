"""Shock and missile fire by the charts of GMT's SPQR. It calculates, and does not play the game."""
