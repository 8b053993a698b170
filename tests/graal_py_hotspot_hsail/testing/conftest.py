# The project is for test_plugin.py to run, and some of its tests must fail.
collect_ignore = ["project"]
