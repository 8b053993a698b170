"""The compiler as HotSpot needs it: its back end, its phases and what a compilation yields."""
