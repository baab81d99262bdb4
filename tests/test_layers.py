import ast

import compass
from tests.helpers import ROOT, read

LAYERS = ["_base", "_model", "metrics", "_readers", "_layout", "_render", "_api", "_editor", "_cli"]


def imports(path):
    for node in ast.walk(ast.parse(read(path))):
        if isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{name.name}" for name in node.names)
        elif isinstance(node, ast.Import):
            yield from (name.name for name in node.names)


def test_each_layer_imports_only_from_those_above_it():
    assert {path.parent.name for path in (ROOT / "compass").glob("*/__init__.py")} == set(LAYERS)
    for index, layer in enumerate(LAYERS):
        for path in (ROOT / "compass" / layer).rglob("*.py"):
            used = {name.split(".")[1] for name in imports(path) if name.startswith("compass.")}
            assert used - {"__version__"} <= set(LAYERS[: index + 1]), path


def test_only_sync_can_reach_the_network():
    network = ("urllib.request", "http.client", "requests", "socket")
    users = {
        path.name
        for path in (ROOT / "compass").rglob("*.py")
        if any(name.startswith(network) for name in imports(path))
    }
    assert users == {"remote.py", "server.py"}


def test_the_public_names_are_few():
    assert compass.__all__ == ["Compass", "CompassError", "CompassNotice", "CompassWarning", "Entry", "load", "metrics"]
    assert all(getattr(compass, name).__doc__ for name in compass.__all__)
