"""Everything that knows HotSpot. Internal: the public names are those of `graal_py`."""
