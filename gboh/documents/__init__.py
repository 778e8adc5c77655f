"""How armies, lists and rules are written down: as TOML, links, codes, spreadsheets and stored entries."""
