import ast
import graphlib
from pathlib import Path

from engine import PACKAGE

# What each part may import besides itself. A module belongs to the first part that holds it.
MAY_IMPORT = {
    "loupe.runner.typesystem": set(),
    "loupe.runner": {"loupe.runner.typesystem"},
    "loupe.agno": {"loupe.runner.typesystem", "loupe.runner"},
    "loupe.adapters": {"loupe.runner.typesystem", "loupe.runner", "loupe.agno"},
    "loupe.browser": {"loupe.runner.typesystem", "loupe.runner", "loupe.adapters"},
    "loupe.native": {"loupe.runner.typesystem", "loupe.runner", "loupe.adapters"},
    "loupe": {"loupe.native"},
}
FILES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): path
    for path in PACKAGE.rglob("*.py")
}


def imports_of(path: Path) -> set[str]:
    """Wherever they stand, also inside functions and under TYPE_CHECKING."""
    found = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            assert node.module and not node.level, f"{path} has a relative import"
            found |= {name if (name := f"{node.module}.{alias.name}") in FILES else node.module for alias in node.names}
    return found & FILES.keys()


IMPORTS = {module: imports_of(path) for module, path in FILES.items()}


def part_of(module: str) -> str:
    return next(part for part in MAY_IMPORT if f"{module}.".startswith(f"{part}."))


def test_imports_go_one_way() -> None:
    crossings = [
        (module, other) for module in IMPORTS for other in IMPORTS[module] if part_of(other) != part_of(module)
    ]
    assert crossings
    assert [(module, other) for module, other in crossings if part_of(other) not in MAY_IMPORT[part_of(module)]] == []


def test_there_is_no_circle() -> None:
    assert set(graphlib.TopologicalSorter(IMPORTS).static_order()) == FILES.keys()
