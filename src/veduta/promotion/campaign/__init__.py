"""Campaigns: for each entity, the pictures, words and film that a tourist office posts."""
