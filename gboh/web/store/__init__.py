"""What a browser stores: saving armies and games, Undo and the bin, and backups."""
