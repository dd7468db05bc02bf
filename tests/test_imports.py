"""import-linter holds the layers. It sees no cycle that passes through a package's own `__init__.py`."""

from graphlib import TopologicalSorter

import grimp


def test_no_module_imports_itself_by_way_of_others():
    graph = grimp.build_graph("percproof", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # raises an error that names a cycle
    assert order.index("percproof.results") < order.index("percproof.output.plain") < order.index("percproof")
