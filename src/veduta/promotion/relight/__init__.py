"""The built-in backbone: how a light falls on a real photo, and its rendering at full size."""
