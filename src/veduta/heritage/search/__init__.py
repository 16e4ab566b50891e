"""Finding photos by words and by example."""
