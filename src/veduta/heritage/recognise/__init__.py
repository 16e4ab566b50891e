"""Naming a place's own landmarks with the heritage model: `learn`, `identify` and `suggestions`."""
