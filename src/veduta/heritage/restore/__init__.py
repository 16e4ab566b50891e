"""Restoring damaged photographs without changing what they show."""
