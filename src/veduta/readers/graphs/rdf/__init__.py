"""RDF in any vocabulary, flattened to named things with facts."""
