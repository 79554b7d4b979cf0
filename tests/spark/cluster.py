"""A throwaway Spark cluster: a master and two workers, each a process of its own, on loopback."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import pyspark

WORKERS = 2
_LOOPBACK = "127.0.0.1"
_PATIENCE_SECONDS = 180
_SPARK_HOME = Path(pyspark.__file__).parent
_SETTINGS = "spark.ui.enabled false\nspark.master.rest.enabled false\nspark.ui.killEnabled false\n"


class SparkCluster(NamedTuple):
    url: str
    process_ids: list
    work_folders: list  # each worker's, with its executors' logs


@contextmanager
def spark_cluster(folder):
    (folder / "spark-defaults.conf").write_text(_SETTINGS)
    with socket.create_server((_LOOPBACK, 0)) as probe:
        port = probe.getsockname()[1]
    url, works = f"spark://{_LOOPBACK}:{port}", [folder / f"work-{n}" for n in range(WORKERS)]
    with ExitStack() as running:
        master = running.enter_context(_daemon(folder, "master", "master.Master", "--port", port))
        _wait_for(master, folder / "master.log", "I have been elected leader")
        workers = [
            running.enter_context(
                _daemon(folder, work.name, "worker.Worker", "-c", 1, "-m", "2g", "-d", work, url)
            )
            for work in works
        ]
        for worker, work in zip(workers, works, strict=True):
            _wait_for(worker, work.with_suffix(".log"), "Successfully registered with master")
        yield SparkCluster(url, [process.pid for process in (master, *workers)], works)


@contextmanager
def _daemon(folder, name, kind, *arguments):
    environment = {key: value for key, value in os.environ.items() if not key.startswith("SPARK_")}
    environment |= {
        "SPARK_HOME": str(_SPARK_HOME),
        "SPARK_CONF_DIR": str(folder),
        "SPARK_LOCAL_DIRS": str(folder),
        "SPARK_LOCAL_IP": _LOOPBACK,  # for every port that is opened
        "PYSPARK_PYTHON": sys.executable,
    }
    command = [_SPARK_HOME / "bin" / "spark-class", f"org.apache.spark.deploy.{kind}"]
    command += ["--host", _LOOPBACK, "--webui-port", 0, *arguments]
    with (folder / f"{name}.log").open("wb") as log:
        process = subprocess.Popen(
            list(map(str, command)), stdout=log, stderr=log, env=environment, start_new_session=True
        )
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # its own group, which holds its executors
        process.wait()


def _wait_for(process, log, words):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while words not in log.read_text():
        assert process.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.2)
