"""Taking pictures into a library and keeping it whole: `add`, `remove`, `doctor` and `backup`."""
