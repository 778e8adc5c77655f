"""A competition: its records, pairings, results and standings. These formats are our additions."""
