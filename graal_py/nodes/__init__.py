"""This package has the nodes of the graph IR. It is internal."""
