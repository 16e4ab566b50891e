"""The heritage paper (H1–H17): one semantic space for a collection, and what is done with it."""
