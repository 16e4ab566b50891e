"""Things and facts as files describe them: RDF, maps, IIIF manifests and tables."""
