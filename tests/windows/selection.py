"""A pytest plug-in that leaves out the tests that do not apply to Windows."""

import inspect
import re

FILES = (
    "tests/ledger/formats/page/test_browser.py",  # these four drive a browser
    "tests/cli/web/test_browser.py",
    "tests/ledger/formats/page/test_firefox.py",
    "tests/ledger/formats/page/test_telling.py",
    "tests/faults",  # kills forked processes
    "tests/ledger/log/databases/test_moved.py",  # Windows lets nobody move or delete an open ledger
)
POSTGRESQL = "postgres_programs"  # the fixture behind every throwaway cluster
CASES = ("postgresql", "fork")
# A test that names one of these is about signals, modes, limits or devices that Windows lacks.
POSIX_ONLY = re.compile(
    r"send_signal|killpg|[vV]ictim|about_to_commit|\"fork\"|size_limit|small_disk|mkfifo|/dev/"
    r"|chmod|st_mode|openpty|UNPRIVILEGED"
)
TESTS = (
    "test_an_odd_file_name_is_taken_as_it_is",  # with a ? in it
    "test_a_posix_shell_hands_back_each_word",
    # These two read the demo's advice as a POSIX shell would.
    "test_it_shows_what_was_planted_and_its_suggestions_work",
    "test_a_second_run_in_one_folder_overwrites_nothing",
)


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
