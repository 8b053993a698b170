"""This package has HSAIL, and no HotSpot. It is internal: `graal_py` has the public names."""
