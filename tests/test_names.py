"""A class's name is enough to find it."""

import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for file in ROOT.glob("graal_py*/**/*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ClassDef):
                homes[node.name].append(f"{file.relative_to(ROOT)}:{node.lineno}")
    assert "Kernel" in homes
    assert not {name: places for name, places in homes.items() if len(places) > 1}
