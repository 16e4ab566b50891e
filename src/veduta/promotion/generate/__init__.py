"""Promotional pictures: a real photo of the place, re-rendered in a light and a taste."""
