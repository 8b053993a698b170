"""Records a compilation for `graal-py explore`, and writes it as one self-contained web page."""
