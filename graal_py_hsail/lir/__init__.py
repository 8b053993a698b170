"""From a lowered graph to HSAIL instructions."""
