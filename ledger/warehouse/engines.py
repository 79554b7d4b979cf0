"""The engines that read and write Parquet. Each is an optional extra, loaded only when used."""

import glob
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import Any, Self

from domain.problems import Problem, Unavailable, refusal
from ledger.warehouse.schema import columns_of

Answer = list[dict[str, Any]]
FilesByDataSet = Mapping[str, Sequence[Path]]
_ON_THIS_MACHINE = re.compile(r"local\[.*|spark://(localhost|127\.0\.0\.1):.*")


def _installed(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        remedy = f"In pitledger's source folder, run: pip install '.[{extra}]'"
        raise refusal(
            f"this needs {module.partition('.')[0]}, which is not installed", remedy
        ) from None


def require_duckdb() -> Any:
    return _installed("duckdb", "group")


class Engine:
    name: str
    errors: tuple[type[Exception], ...]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        raise NotImplementedError

    def ask(self, files: FilesByDataSet, statements: Sequence[str]) -> Answer:
        """Make a view of each data set, run the statements, and give the last one's rows."""
        with self._explaining():
            for data_set, paths in files.items():
                self._make_view(data_set, paths)
            names, rows = [self._run(statement) for statement in statements][-1]
        return [dict(zip(names, row, strict=True)) for row in rows]

    def _make_view(self, data_set: str, paths: Sequence[Path]) -> None:
        raise NotImplementedError

    def _run(self, statement: str) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        raise NotImplementedError

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except self.errors as error:
            said = str(error).strip().partition("\n")[0].rstrip(".")
            remedy = "Mend what it names, and run this again."
            raise Unavailable(Problem(f"{self.name} failed: {said}", remedy)) from error


class DuckDB(Engine):
    name = "DuckDB"

    def __init__(self, scratch: Path) -> None:
        """What does not fit in memory goes to `scratch`, which must be private."""
        self._duckdb = require_duckdb()
        self.errors = (self._duckdb.Error,)
        settings = {"temp_directory": str(scratch), "autoinstall_known_extensions": False}
        self._db = self._duckdb.connect(config=settings)
        self._db.execute("SET enable_progress_bar = false")

    def close(self) -> None:
        self._db.close()

    def write(self, data_set: str, earlier: Sequence[Path], spool: Path, target: Path) -> None:
        """One Parquet file of the rows in `earlier`, followed by the JSON lines in `spool`."""
        with self._explaining():
            rows = self._db.read_json(
                glob.escape(str(spool)),
                columns=columns_of(data_set),
                format="newline_delimited",
                hive_partitioning=False,
            )
            rows = self._read(earlier).union(rows) if earlier else rows
            rows.write_parquet(str(target), compression="zstd")

    def _read(self, paths: Sequence[Path]) -> Any:
        patterns = [glob.escape(str(path)) for path in paths]
        return self._db.read_parquet(patterns, hive_partitioning=False)

    def _make_view(self, data_set: str, paths: Sequence[Path]) -> None:
        nothing = self._duckdb.ConstantExpression(None)
        columns = (nothing.cast(kind).alias(name) for name, kind in columns_of(data_set).items())
        rows = self._read(paths) if paths else self._db.values([0]).select(*columns).limit(0)
        self._db.register(data_set, rows)

    def _run(self, statement: str) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        cursor = self._db.execute(statement)
        return [column[0] for column in cursor.description or ()], cursor.fetchall()


class Spark(Engine):
    name = "Spark"

    def __init__(self, master: str, scratch: Path) -> None:
        sessions = _installed("pyspark.sql", "spark").SparkSession
        self.errors = (
            import_module("pyspark.errors").PySparkException,
            import_module("py4j.protocol").Py4JError,
        )
        settings = {
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.local.dir": str(scratch),
            "spark.log.level": "OFF",
            "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",  # openings are in year 1
        }
        if _ON_THIS_MACHINE.fullmatch(master):  # so that no other machine can reach the driver
            settings |= dict.fromkeys(
                ("spark.driver.bindAddress", "spark.driver.host"), "127.0.0.1"
            )
        with self._explaining():
            builder = sessions.builder.appName("pitledger").master(master).config(map=settings)
            self._session = builder.getOrCreate()

    def close(self) -> None:
        self._session.stop()

    def _make_view(self, data_set: str, paths: Sequence[Path]) -> None:
        columns = ", ".join(f"{name} {kind}" for name, kind in columns_of(data_set).items())
        patterns = (re.sub(r"[][{}*?\\]", r"\\\g<0>", path.as_posix()) for path in paths)
        rows = self._session.read.schema(columns).parquet(*(f"file:{each}" for each in patterns))
        rows.createOrReplaceTempView(data_set)

    def _run(self, statement: str) -> tuple[Sequence[str], Sequence[Sequence[Any]]]:
        rows = self._session.sql(statement)
        return rows.columns, rows.collect()


def spark_master(engine: str) -> str | None:
    """The Spark master that an engine's name stands for, or None for DuckDB."""
    name = engine.strip()
    if re.fullmatch(r"spark://\S+:[0-9]+|local\[([0-9]+|\*)\]", name):
        return name
    if name.lower() not in ("duckdb", "spark"):
        remedy = "Use duckdb; spark, to run it on this machine; or a cluster's spark://HOST:PORT."
        raise refusal(f"there is no engine '{engine}'", remedy)
    return "local[*]" if name.lower() == "spark" else None
