"""A class name has one meaning in the package, so that a search for it finds one thing."""

import ast
from collections import defaultdict
from pathlib import Path

import tabloc

PACKAGE = Path(tabloc.__file__).parent


def test_no_class_name_is_defined_twice():
    places = defaultdict(list)
    for path in PACKAGE.rglob("*.py"):
        module = path.relative_to(PACKAGE)
        if module.parts[0] == "site":
            continue
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                places[node.name].append(f"{module}:{node.lineno}")

    assert "Project" in places
    assert {name: found for name, found in places.items() if len(found) > 1} == {}
