"""A small file system of our own, so that a disk can really be full."""

import errno
import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import cache
from pathlib import Path


class SmallDisk:
    def __init__(self, folder):
        self.folder = folder

    @contextmanager
    def full(self, spare_bytes=0):
        ballast = self.folder / "ballast"
        try:
            with ballast.open("wb", buffering=0) as stream:
                try:
                    while True:
                        stream.write(bytes(1 << 20))
                except OSError as error:
                    if error.errno != errno.ENOSPC:
                        raise
                stream.truncate(max(0, stream.tell() - spare_bytes))
            yield
        finally:
            ballast.unlink()


@contextmanager
def small_disk(megabytes=8):
    # Not under TMPDIR, which the database server's account may be unable to reach.
    with tempfile.TemporaryDirectory(prefix="pitledger-disk-", dir="/tmp") as folder:
        mount = ["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]
        subprocess.run(mount, check=True, capture_output=True)
        try:
            yield SmallDisk(Path(folder))
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@cache
def can_mount():
    if sys.platform != "linux" or os.geteuid() != 0:
        return False
    try:
        with small_disk():
            return True
    except (OSError, subprocess.CalledProcessError):
        return False
