"""No module leads back to itself, inside a folder either."""

import grimp


def test_there_is_no_import_circle():
    graph = grimp.build_graph("hearsay", cache_dir=None)
    circles = [
        (module, *chain)
        for module in sorted(graph.modules)
        for imported in graph.find_modules_directly_imported_by(module)
        if (chain := graph.find_shortest_chain(imported, module))
    ]
    assert len(graph.modules) > 100 and circles == []
