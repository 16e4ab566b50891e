"""A person's taste: learned from their photos and words, kept as a style, and applied to pictures."""
