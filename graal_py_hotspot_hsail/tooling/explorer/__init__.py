"""`graal-py explore`: records a compilation, and writes it as one self-contained web page."""
