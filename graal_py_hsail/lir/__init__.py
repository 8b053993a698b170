"""This package turns a lowered graph into HSAIL instructions."""
