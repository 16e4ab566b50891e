"""Restoring damaged photographs without changing what they show."""

from veduta.heritage.restore.batch import restore_pictures
from veduta.heritage.restore.pixels import enlarge
from veduta.heritage.restore.records import Restored, RestoredBatch, Settings

__all__ = ["Restored", "RestoredBatch", "Settings", "enlarge", "restore_pictures"]
