"""Every region and dialog of the interface, found through `registry.FEATURES`."""

import ast
import inspect

from tabloc.ui.core import registry


def _functions():
    for feature in registry.FEATURES:
        module = ast.parse(inspect.getsource(registry.module_of(feature)))
        for node in module.body:
            if isinstance(node, ast.AsyncFunctionDef | ast.FunctionDef):
                yield f"{feature}.{node.name}", ast.unparse(node)


REGIONS = {name for name, source in _functions() if source.startswith("@region")}
DIALOGS = {name for name, source in _functions() if "app.show(" in source}
"""By the function that shows each."""
