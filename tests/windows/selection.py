"""A pytest plug-in that leaves out the tests that do not apply to Windows."""

import inspect
import re

# These drive a browser, or kill forked processes.
FILES = ("tests/cli/html/test_browser.py", "tests/faults")
POSTGRESQL = "postgres_programs"  # the fixture behind every throwaway cluster
CASES = ("postgresql", "fork")
# A test that names one of these is about signals, modes, limits or devices that Windows lacks.
POSIX_ONLY = re.compile(
    r"send_signal|killpg|[vV]ictim|\"fork\"|size_limit|small_disk|mkfifo|/dev/|chmod|UNPRIVILEGED"
)
TESTS = ()


def pytest_ignore_collect(collection_path):
    return any(map(collection_path.match, FILES)) or None


def pytest_collection_modifyitems(config, items):
    config.hook.pytest_deselected(items=[item for item in items if not _applies(item)])
    items[:] = filter(_applies, items)


def _applies(item):
    case = item.name.partition("[")[2].rstrip("]").split("-")
    return not (
        POSTGRESQL in item.fixturenames
        or any(word in CASES for word in case)
        or item.originalname in TESTS
        or POSIX_ONLY.search(inspect.getsource(item.function))
    )
