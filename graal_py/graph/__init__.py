"""This package has the graph IR, and the control-flow algorithms that all our IRs share."""
