"""Builds graal-py. Its Java is compiled into the wheel, which therefore needs a JDK to build."""

import compileall
import shutil
import sys
from pathlib import Path

from setuptools import find_packages, setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))

# These need nothing outside the standard library.
from graal_py.classfile.jdk import find_jdk  # noqa: E402
from graal_py.classfile.library import build_library  # noqa: E402
from graal_py.errors import CompileError  # noqa: E402
from graal_py.version import __version__  # noqa: E402

PLUGIN = "graal_py_hotspot_hsail.testing.plugin"


class BuildWithJava(build_py):
    """Turns each package's `src` folder into a `classes` folder."""

    def run(self):
        folders = [ROOT / self.get_package_dir(package) for package in self.packages]
        if self.editable_mode:  # A checkout compiles its Java on use, whenever that has changed.
            for folder in folders:  # As pip does for a wheel.
                compileall.compile_dir(folder, maxlevels=0, quiet=1)
            return
        shutil.rmtree(self.build_lib, ignore_errors=True)  # Or deleted files would be shipped.
        super().run()
        homes = [folder for folder in folders if (folder / "src").is_dir()]
        try:
            for home in homes:
                classes = Path(self.build_lib, home.relative_to(ROOT), "classes")
                build_library(home, classes, find_jdk(), homes)
        except CompileError as error:
            sys.exit(f"error: cannot build graal-py's Java: {error}")


setup(
    name="graal-py",
    version=__version__,
    description="Compiles Java bytecode to HSAIL, and runs it on a simulator, the CPU or a GPU",
    long_description=(ROOT / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    python_requires=">=3.11",
    packages=find_packages(include=["graal_py*"]),
    package_data={"": ["py.typed", "*.html", "*.css", "*.js"]},
    include_package_data=False,
    install_requires=[
        "click>=8.2",
        "jawa==2.2.0",  # Our repairs use its private names.
        "JPype1>=1.6",
        "llvmlite>=0.50,<0.51",  # Each release brings another LLVM.
        "networkx>=3.2",
        "numpy>=2.0",
        "pytest>=8.2",  # For `graal-py test`.
    ],
    extras_require={
        "cuda": ["cuda-bindings>=12.8"],
        "dev": [
            "build",
            "cuda-bindings>=12.8",
            "dask[array]",
            "import-linter~=2.18",
            "mpmath",
            "mypy~=2.5.0",
            "pytest-xdist",
            "ruff~=0.17.8",
            "selenium",
            "setuptools>=70.1",
            "types-networkx",
        ],
    },
    entry_points={
        "console_scripts": ["graal-py = graal_py_hotspot_hsail.cli.__main__:start"],
        "pytest11": [f"{PLUGIN} = {PLUGIN}"],  # By the module's name, which `-p` then finds taken.
    },
    cmdclass={"build_py": BuildWithJava},
    classifiers=[
        "Programming Language :: Java",
        "Programming Language :: Python :: 3.11",
        "Programming Language :: Python :: 3.12",
        "Programming Language :: Python :: 3.13",
        "Topic :: Software Development :: Compilers",
        "Typing :: Typed",
    ],
)
