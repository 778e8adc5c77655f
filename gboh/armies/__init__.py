"""What the front ends share: the setup in force, and opening, building, buying and mending an army under it."""
