"""HSAIL, with no HotSpot in it. Internal: the public names are those of `graal_py`."""
