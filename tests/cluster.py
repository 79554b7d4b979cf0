"""A throwaway PostgreSQL cluster in a temporary folder, on a free loopback port."""

import atexit
import itertools
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

import psycopg
from psycopg import sql as compose

if sys.platform != "win32":  # where no test starts a cluster
    import pwd
    import resource

HOST = "127.0.0.1"
PROGRAMS = ("initdb", "pg_ctl", "postgres", "pg_basebackup")
INSTALL_FOLDERS = (
    "usr/lib/postgresql/*/bin",  # Debian keeps the server's programs off the PATH
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
)
NOT_DURABLE = {"fsync": "off", "synchronous_commit": "off", "full_page_writes": "off"}
NOT_DURABLE |= {"autovacuum": "off"}  # it would wake for each of the tests' many databases
# After a crash, one flush of the file system in place of thousands, a file at a time.
QUICK_RECOVERY = {"recovery_init_sync_method": "syncfs"} if sys.platform == "linux" else {}
PATIENCE_SECONDS = 60
ROOMY_BYTES = 7 << 30


class ClusterError(RuntimeError):
    """A PostgreSQL program is missing or failed."""


def find_programs():
    """The folder that holds PostgreSQL's server programs, or None."""
    for folder in _candidate_folders():
        if all(os.access(folder / program, os.X_OK) for program in PROGRAMS):
            return folder
    return None


def _candidate_folders():
    if initdb := shutil.which("initdb"):
        yield Path(initdb).resolve().parent
    if pg_config := shutil.which("pg_config"):
        answer = subprocess.run([pg_config, "--bindir"], capture_output=True, text=True)
        if answer.returncode == 0:
            yield Path(answer.stdout.strip())
    for pattern in INSTALL_FOLDERS:
        yield from sorted(Path("/").glob(pattern), reverse=True)


def _unprivileged_account():
    """PostgreSQL refuses to run as root. None means that we can run it as ourselves."""
    if os.geteuid() != 0:
        return None
    try:
        return pwd.getpwnam("postgres")
    except KeyError:
        return pwd.getpwnam("nobody")


def roomy_memory():
    """A folder in memory, or None. Making and deleting databases on a busy disk is very slow."""
    memory = Path("/dev/shm")
    is_roomy = os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > ROOMY_BYTES
    return memory if is_roomy else None


def _free_port():
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return probe.getsockname()[1]


class Cluster:
    """Use as `with Cluster() as cluster:`. The port stays the same across stop and start."""

    def __init__(self, durable=False):
        self.programs = find_programs()
        if self.programs is None:
            raise ClusterError("PostgreSQL's server programs are not installed")
        self.durable = durable
        self.port = _free_port()
        self._account = _unprivileged_account()
        # Not under TMPDIR: a socket path must be short, and reachable by the server's account.
        home = (not durable and roomy_memory()) or "/tmp"
        self.folder = Path(tempfile.mkdtemp(prefix="pitledger-pg-", dir=home))
        self.socket_folder = self.folder
        self.data_folder = self.folder / "data"
        self.log_file = self.folder / "server.log"
        self._database_numbers = itertools.count(1)
        self._password_roles = set()
        self._replicas = []
        self._has_served = False
        atexit.register(self.close)
        if self._account:
            os.chown(self.folder, self._account.pw_uid, self._account.pw_gid)

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_):
        self.close()

    @property
    def running(self):
        return self.data_folder.exists() and self._pg_ctl("status", check=False).returncode == 0

    def start(self):
        """Start the server unless it is up, making the cluster the first time."""
        if self.running:
            return
        if not self.data_folder.exists():
            self._initialise()
        # Another process may take a new port before we bind it; a published one must not move.
        for _ in range(1 if self._has_served else 3):
            if self._try_to_start():
                self._has_served = True
                return
            if not self._has_served:
                self.port = _free_port()
        raise ClusterError(f"the server did not start:\n{self.log_file.read_text()[-2000:]}")

    def stop(self, mode="fast"):
        """Stop this server. `immediate` is a crash: the next start recovers from the WAL."""
        if self.running:
            self._pg_ctl("stop", "--mode", mode)

    def close(self):
        """Stop the server and its replicas, and delete their files."""
        for replica in self._replicas:
            replica.close()
        self.stop("immediate")
        shutil.rmtree(self.folder, ignore_errors=True)
        atexit.unregister(self.close)

    def url(self, database="postgres", user="postgres", password=None):
        login = quote(user, safe="")
        if password is not None:
            login += ":" + quote(password, safe="")
        return f"postgresql://{login}@{HOST}:{self.port}/{quote(database, safe='')}"

    def execute(self, sql, database="postgres"):
        """Run SQL as the superuser, and return the rows if there are any.

        `database` is a name, or a URL from `new_database`.
        """
        target = database if "://" in database else self.url(database)
        with psycopg.connect(target, autocommit=True) as connection:
            cursor = connection.execute(sql)
            return cursor.fetchall() if cursor.description else []

    def new_database(self, template="template0", tablespace=None):
        """The URL of a new UTF-8 database, empty unless it is a template's copy."""
        name = f"ledger_{self.port}_{next(self._database_numbers)}"
        place = f"TABLESPACE {tablespace or 'DEFAULT'}"
        self.execute(f"CREATE DATABASE {name} TEMPLATE {template} ENCODING 'UTF8' {place}")
        return self.url(name)

    def drop_database(self, url):
        self.execute(f"DROP DATABASE IF EXISTS {url.rpartition('/')[2]} WITH (FORCE)")

    @contextmanager
    def tablespace(self, folder):
        """Gives the name of a tablespace in this empty folder."""
        if self._account:
            os.chown(folder, self._account.pw_uid, self._account.pw_gid)
        self.execute(f"CREATE TABLESPACE elsewhere LOCATION '{folder}'")
        try:
            yield "elsewhere"
        finally:
            self.execute("DROP TABLESPACE elsewhere")

    def require_password(self, role, password):
        """Make a role log in with this password, by SCRAM. A missing role is created."""
        if role == "postgres":
            raise ValueError("the superuser stays trusted: the harness logs in with it")
        lookup = compose.SQL("SELECT 1 FROM pg_roles WHERE rolname = {}").format(role)
        statement = "ALTER" if self.execute(lookup) else "CREATE"
        template = compose.SQL(statement + " ROLE {} LOGIN PASSWORD {}")
        self.execute(template.format(compose.Identifier(role), password))
        self._password_roles.add(role)
        self._write_access_rules()
        self._reload()

    def replica(self):
        """A running streaming standby, which is closed with this cluster at the latest."""
        standby = Cluster(self.durable)
        self._replicas.append(standby)
        standby._password_roles = set(self._password_roles)
        standby._run(
            "pg_basebackup",
            f"--dbname={self.url()}",
            f"--pgdata={standby.data_folder}",
            "--write-recovery-conf",
            "--checkpoint=fast",
            "--no-sync",
        )
        standby.start()
        return standby

    def wait_for_replicas(self):
        """Return when every running standby shows all that was committed here."""
        # A flushed commit of our own pushes out earlier ones that were asynchronous.
        self.execute("SET synchronous_commit = on; SELECT pg_logical_emit_message(true, '', '')")
        [(position,)] = self.execute("SELECT pg_current_wal_flush_lsn()::text")
        query = f"SELECT NOT pg_is_in_recovery() OR pg_last_wal_replay_lsn() >= '{position}'"
        for standby in self._replicas:
            if standby.running:
                standby._wait_until(query)

    @contextmanager
    def pooled(self, target):
        """The URL of PgBouncer in transaction mode, where all clients share one server session."""
        program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
        if program is None:
            raise ClusterError("pgbouncer is not installed")
        port, settings = _free_port(), self.folder / "pgbouncer.ini"
        settings.write_text(
            f"[databases]\n* = host={HOST} port={self.port} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = {HOST}\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
            "log_connections = 0\nlog_disconnections = 0\n"
        )
        command = [program, settings]
        with subprocess.Popen(command, stderr=subprocess.PIPE, **self._identity) as pooler:
            try:
                if not any(b"process up" in line for line in pooler.stderr):
                    raise ClusterError("pgbouncer did not start")
                yield target.replace(f":{self.port}/", f":{port}/")
            finally:
                pooler.kill()

    def promote(self):
        """Turn this standby into a primary that takes writes."""
        self._pg_ctl("promote")

    @contextmanager
    def log_limited_to(self, spare_bytes):
        """Run under a file-size limit that lets the write-ahead log grow by this much."""
        self.execute("SELECT pg_switch_wal()")
        self.stop()
        self.start()
        [(used, pid)] = self.execute(
            "SELECT (pg_walfile_name_offset(pg_current_wal_insert_lsn())).file_offset,"
            " split_part(pg_read_file('postmaster.pid'), E'\\n', 1)::int"
        )
        try:
            self._limit_files(pid, used + spare_bytes)  # each new session inherits it
            yield
        finally:
            self._pg_ctl("stop", "--mode", "immediate", check=False)  # it may have given up
            self.start()

    def _limit_files(self, pid, size):
        if self._account:  # only a process's own account is sure to be allowed
            self._run(shutil.which("prlimit"), f"--pid={pid}", f"--fsize={size}")
        else:
            resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, size))

    def _initialise(self):
        self._run(
            "initdb",
            f"--pgdata={self.data_folder}",
            "--username=postgres",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C",
            "--no-sync",
        )
        self._write_access_rules()

    def _try_to_start(self):
        settings = {
            "port": self.port,
            "listen_addresses": HOST,
            "unix_socket_directories": self.socket_folder,
            "password_encryption": "scram-sha-256",
            "wal_level": "logical",
            **(QUICK_RECOVERY if self.durable else NOT_DURABLE),
        }
        options = " ".join(f"-c {name}={value}" for name, value in settings.items())
        started = self._pg_ctl("start", "--log", self.log_file, "--options", options, check=False)
        return started.returncode == 0

    def _write_access_rules(self):
        rules = [("all", f'"{role}"', "scram-sha-256") for role in sorted(self._password_roles)]
        rules += [("all", "all", "trust"), ("replication", "postgres", "trust")]
        (self.data_folder / "pg_hba.conf").write_text(
            "".join(
                f"local {database} {role} {method}\nhost {database} {role} {HOST}/32 {method}\n"
                for database, role, method in rules
            )
        )

    def _reload(self):
        [(loaded,)] = self.execute("SELECT pg_conf_load_time()::text")
        self._pg_ctl("reload")
        # A reload is only a signal, so the next login could still meet the old rules.
        self._wait_until(f"SELECT pg_conf_load_time() > '{loaded}'")

    def _wait_until(self, query):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self.execute(query) != [(True,)]:
            if time.monotonic() > deadline:
                raise ClusterError(f"gave up waiting for: {query}")
            time.sleep(0.02)

    def _pg_ctl(self, *arguments, check=True):
        return self._run("pg_ctl", "--pgdata", self.data_folder, "--wait", *arguments, check=check)

    @property
    def _identity(self):
        if account := self._account:
            return {"user": account.pw_uid, "group": account.pw_gid, "extra_groups": []}
        return {}

    def _run(self, program, *arguments, check=True):
        # PG* variables could point a program at some other server.
        environment = {name: value for name, value in os.environ.items() if name[:2] != "PG"}
        result = subprocess.run(
            [self.programs / program, *arguments],
            cwd=self.folder,
            env=environment | {"HOME": str(self.folder), "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            **self._identity,
        )
        if check and result.returncode != 0:
            raise ClusterError(f"{program} failed:\n{result.stdout}{result.stderr}")
        return result
