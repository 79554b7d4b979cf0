"""A pytest plug-in for `make windows`: leaves out the tests that do not apply under Wine."""

from fnmatch import fnmatch

# Files that import what Windows lacks, or that drive Linux programs.
FILES = ()
# Single tests, by the end of their ids.
TESTS = ()


def pytest_ignore_collect(collection_path):
    return any(collection_path.match(pattern) for pattern in FILES) or None


def pytest_collection_modifyitems(config, items):
    left_out = [item for item in items if _needs_a_server(item) or _is_listed(item)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def _needs_a_server(item):
    return "postgres_programs" in item.fixturenames or "postgresql" in item.name.partition("[")[2]


def _is_listed(item):
    return any(fnmatch(item.nodeid.partition("[")[0], f"*{pattern}") for pattern in TESTS)
