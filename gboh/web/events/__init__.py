"""An event in the app: the organiser's pages, and those that his links lead the players to."""
