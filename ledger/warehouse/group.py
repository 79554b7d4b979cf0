"""The Group: reports across every casino in a warehouse. It needs no ledger."""

import re
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self, Unpack

import sql
from domain.ids import id_key
from domain.problems import Damaged, Problem, Refused, Unavailable, one_of, refusal
from domain.steps import Blank, parameter, step, words
from ledger.files.writing import write_whole
from ledger.formats.reports import format_named_by, report_bytes
from ledger.overwriting import refuse_to_overwrite_input
from ledger.session import Days, FilePath, period_of
from ledger.warehouse.engines import Answer, DuckDB, Engine, Spark, spark_master
from ledger.warehouse.manifest import Manifest, manifests_in, require_whole
from ledger.warehouse.reports import GROUP_REPORTS, Properties, group_report, out_of_date
from ledger.warehouse.schema import DATA_SETS
from projections.report import Report

_SCRIPTS = Path(sql.__file__).parent / "group"
_MOST_TRIES = 10


class Group:
    """The casinos that `Ledger.warehouse` has exported to one folder. Nothing there is changed."""

    def __init__(
        self,
        warehouse: FilePath,
        *,
        engine: str = "duckdb",
        notify: Callable[[str], None] | None = None,
    ) -> None:
        """`engine` is duckdb, spark, or a Spark cluster's spark://HOST:PORT.

        It is started at the first call. `notify` hears of each export that is overdue.
        """
        self._warehouse, self._master = Path(warehouse).absolute(), spark_master(engine)
        self._notify = notify or (lambda _: None)
        self._engine: Engine | None = None
        self._cleanup = ExitStack()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine = None
        self._cleanup.close()

    def report(
        self, name: str, *, total: Literal["property", "group"] | None = None, **days: Unpack[Days]
    ) -> Report:
        """`revenue`, `trial-balance`, `jackpots` or `status`, with each casino's own rows.

        With `total`, the rows are added up for each property, or for the whole group.
        """
        if "as_of" in days:
            raise TypeError("unexpected keyword argument 'as_of'")
        name, period = one_of(name, list(GROUP_REPORTS)), period_of(days)
        if total and name == "status":
            raise refusal("status has no total", words("Leave ", parameter("total"), " out."))
        level = one_of(total, ["property", "group"]) if total else "none"
        # Only parsed dates and a word from the list above are written into the statement.
        asked = _script("asked").format(first=period.first, last=period.last, total=level)
        answer, properties = self._ask([asked, _script(name)])
        for stale, cause in out_of_date(properties).items() if name != "status" else ():
            self._notify(f"{stale}: {cause}")
        return group_report(name, answer, properties, period, level)

    def query(self, statement: str) -> Answer:
        """Run SQL of your own. Each data set is a view over every property's files."""
        return self._ask([statement])[0]

    def save(self, report: Report, output: FilePath, *, form: str | None = None) -> None:
        """Write a report to a file, as `Ledger.save` does."""
        refuse_to_overwrite_input(path := Path(output), None)
        write_whole(path, report_bytes(report, form or format_named_by(path)))

    def _ask(self, statements: Sequence[str]) -> tuple[Answer, Properties]:
        """An export may replace a file while we read it. If so, start again from its manifest."""
        manifests = self._manifests()
        for _ in range(_MOST_TRIES):
            try:
                answer = self._ask_of(manifests, statements)
            except (Damaged, Unavailable):
                if manifests == (manifests := self._manifests()):
                    raise
            else:
                by_name = sorted(manifests.values(), key=lambda each: id_key(each.property))
                return answer, {each.property: each for each in by_name}
        cause = "exports kept replacing the files while they were being read"
        raise Unavailable(Problem(cause, "Run this again.", str(self._warehouse)))

    def _ask_of(self, manifests: dict[Path, Manifest], statements: Sequence[str]) -> Answer:
        named = set(re.findall(r"\w+", " ".join(statements).lower()))
        paths: dict[str, list[Path]] = {name: [] for name in DATA_SETS if name in named}
        for folder, manifest in manifests.items():
            needed = [file for file in manifest.files if file.data_set in paths]
            require_whole(folder, needed)
            for file in needed:
                paths[file.data_set].append(folder / file.path)
        return self._started().ask(paths, statements)

    def _manifests(self) -> dict[Path, Manifest]:
        manifests = manifests_in(self._warehouse) if self._warehouse.exists() else {}
        if not any(manifest.position for manifest in manifests.values()):
            export = step("warehouse", str(self._warehouse), property=Blank("NAME"))
            remedy = words("Check the folder's name. To add a casino, run on its ledger: ", export)
            raise Refused(Problem("no casino has been exported here", remedy, str(self._warehouse)))
        first_named: dict[str, str] = {}
        for folder, manifest in manifests.items():  # folders may have been gathered by hand
            first = first_named.setdefault(manifest.origin, manifest.property)
            if first != manifest.property:
                cause = f"{first} and {manifest.property} are one ledger, which would count twice"
                raise Refused(Problem(cause, "Delete the folder of one of them.", str(folder)))
        return manifests

    def _started(self) -> Engine:
        if self._engine is None:
            scratch = Path(self._cleanup.enter_context(TemporaryDirectory(prefix="pitledger-")))
            engine = Spark(self._master, scratch) if self._master else DuckDB(scratch)
            self._engine = self._cleanup.enter_context(engine)
        return self._engine


def _script(name: str) -> str:
    return (_SCRIPTS / f"{name}.sql").read_text(encoding="utf-8")
