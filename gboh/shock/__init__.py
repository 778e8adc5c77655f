"""Shock combat by the charts of GMT's SPQR, one counter against one. It calculates, and does not play the game."""
