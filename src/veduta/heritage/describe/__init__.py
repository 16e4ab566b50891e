"""Words about the collection: captions for pictures, and answers to questions."""
