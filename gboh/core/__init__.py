"""The use cases. Each takes values, and returns values and warnings. Front ends only parse and show."""
