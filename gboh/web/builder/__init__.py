"""The pages on which a player chooses a nation and buys his army."""
