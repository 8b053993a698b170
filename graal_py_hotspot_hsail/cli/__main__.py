"""`python -m graal_py_hotspot_hsail.cli`."""

from graal_py_hotspot_hsail.cli.main import main

main(prog_name="graal-py")
