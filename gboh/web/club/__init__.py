"""The pages under Club: a player's own rules, lists and collection, and reports on the nations under them."""
