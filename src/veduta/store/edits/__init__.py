"""The user's own changes to photos and entities, each of which can be undone."""
