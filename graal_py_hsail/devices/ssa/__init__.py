"""Parsed HSAIL in SSA form, from which scalar, lane and GPU code are all made."""
