"""Has an agent's compiler check its work, write each live kernel's HSAIL, and name its twins.

It verifies its graphs, and has NVIDIA's assembler judge the PTX for a mirror, if that is installed.
"""

import os
import shutil
import subprocess
import sys
import tempfile

if "graal_py_hotspot_hsail.cli.serve" in sys.orig_argv:
    from graal_py.phases.pipeline import Pipeline
    from graal_py_hotspot_hsail.jvm.inplace.backend import LiveBackend
    from graal_py_hotspot_hsail.jvm.mirror import requests
    from graal_py_hotspot_hsail.jvm.stubs.gangs import Twins
    from graal_py_hsail.asm.assembler import HSAILAssembler

    def compile_and_write(backend, *arguments, compile=LiveBackend.compile):
        module = compile(backend, *arguments)
        with tempfile.NamedTemporaryFile("w", dir=os.environ["HSAIL_FOLDER"], delete=False) as file:
            file.write(HSAILAssembler(module).text())
            if hasattr(backend, "rows") and backend.rows.are_spread:
                file.write("// Its rows are spread.\n")
            if hasattr(backend, "rows") and backend.rows.most_warps:
                file.write("// Its items may have warps.\n")
        return module

    def find_and_name(twins, *arguments, find=Twins.of):
        found = find(twins, *arguments)
        print(*(f"twin of {name}\n" for name in found), sep="", end="", file=sys.stderr)
        return found

    def finalize_and_assemble(*arguments, finalize=requests.finalize, **keywords):
        program = finalize(*arguments, **keywords)
        command = "ptxas", "-arch=sm_90", "-O0", "-o", os.devnull, "-"
        subprocess.run(command, input=program.ptx, text=True, check=True)
        return program

    if shutil.which("ptxas"):
        requests.finalize = finalize_and_assemble
    Twins.of = find_and_name
    Pipeline.verifies = True
    LiveBackend.compile = compile_and_write
