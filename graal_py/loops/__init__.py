"""This package has what the phases know about loops, and the edits that they make to them."""
