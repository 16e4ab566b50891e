"""The promotion paper (P1–P10): pictures of a place in a person's taste."""
