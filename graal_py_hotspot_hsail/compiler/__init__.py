"""This package has HotSpot's back end and phases, and defines what a compilation yields."""
