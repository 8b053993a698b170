"""The nodes of the graph IR. Internal."""
