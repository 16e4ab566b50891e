"""Find, name, describe, restore, promote and publish the photographs of a place."""

import os

import lazy_loader

# The names are listed in __init__.pyi, which type checkers read too.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

# Read when torch loads. By default its idle threads spin for milliseconds, and on a busy machine that makes
# a job five times as slow.
os.environ.setdefault("GOMP_SPINCOUNT", "5000")
