"""The prompt of `gboh buy`, at which a player buys an army line by line."""
