"""The roster and the other sheets that go on the table. All forms draw on one model."""
