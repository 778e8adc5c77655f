"""The questions that players ask of a whole army, answered with the rules and the searches."""
