"""All that is shown or printed for players. Each report works out its figures once, for every format."""
