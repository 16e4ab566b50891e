"""Cutting the sky out of a photograph."""
