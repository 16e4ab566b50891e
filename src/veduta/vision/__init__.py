"""Pixels in, answers out, for both papers: colour, prints and the sky."""
