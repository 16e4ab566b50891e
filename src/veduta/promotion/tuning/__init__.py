"""Tuning the adapter on a library and a style, with the backbone frozen."""
