"""Where the desk may listen, and the server that runs it."""

import ipaddress
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter

from cli.output import notice
from cli.web.app import create_app
from cli.web.desk import Desk
from ledger import Ledger
from ledger.frontend import create_folder, refusal

LOOPBACK = "127.0.0.1"
_THREADS = 16
_SECONDS_BETWEEN_SWEEPS = 5
_MOST_HEADER_BYTES = 256_000


class Listening(NamedTuple):
    host: str = LOOPBACK
    port: int = 0  # 0 takes any free one
    certificate: Path | None = None
    certificate_key: Path | None = None

    @property
    def is_loopback(self) -> bool:
        """No name is looked up, since what it points at can change."""
        address = _ip_address(self.host)
        return address.is_loopback if address else self.host.lower() == "localhost"


class Running(NamedTuple):
    address: str  # with the launch token
    serve: Callable[[], None]  # until the server is stopped


class _Server(wsgi.Server):
    max_request_header_size = _MOST_HEADER_BYTES

    def error_log(self, *_: Any, **__: Any) -> None:
        """A browser that hangs up is no news. The app reports its own faults."""


def check_listening(where: Listening, *, has_staff: bool) -> None:
    if bool(where.certificate) != bool(where.certificate_key):
        raise refusal("--tls-cert and --tls-key go together", "Give both, or neither.")
    if where.is_loopback:
        return
    address = _ip_address(where.host)
    if not where.host or (address and address.is_unspecified):
        remedy = "Give --host the name that people will type, as the certificate spells it."
        raise refusal(f"'{where.host}' does not name this machine", remedy)
    lacks = [] if has_staff else ["staff, so that each person signs in"]
    lacks += [] if where.certificate else ["TLS, so that no key crosses the network in the clear"]
    if lacks:
        remedies = [] if has_staff else ["Add [staff] to the house file and run setup."]
        remedies += [] if where.certificate else ["Give --tls-cert and --tls-key."]
        remedy = " ".join([*remedies, "Or leave --host out, to serve this machine alone."])
        raise refusal(f"serving other machines needs {'; and '.join(lacks)}", remedy)


@contextmanager
def running(
    open_ledger: Callable[..., Ledger], where: Listening, **settings: Any
) -> Iterator[Running]:
    """Listen, unless that would not be safe. `settings` are the Desk's."""
    with open_ledger(notify=notice) as ledger:
        check_listening(where, has_staff=bool(ledger.outline().staff))
    stopped = threading.Event()
    with TemporaryDirectory(prefix="pitledger-", ignore_cleanup_errors=True) as scratch:
        folder, hosts = Path(scratch) / "uploads", set[str]()
        create_folder(folder)
        is_tls, is_shared = bool(where.certificate), not where.is_loopback
        desk = Desk(
            open_ledger, hosts, folder, is_tls=is_tls, serves_other_machines=is_shared, **settings
        )
        server = _listen(where, create_app(desk))
        try:
            name, port = f"[{where.host}]" if ":" in where.host else where.host, server.bind_addr[1]
            names = [name.lower(), *(["localhost", LOOPBACK] if where.is_loopback else [])]
            hosts.update(f"{each}:{port}" for each in names)
            hosts.update(names if port == (443 if is_tls else 80) else ())
            threading.Thread(target=_sweep, args=(desk, stopped), daemon=True).start()
            address = f"http{'s' * is_tls}://{name}:{port}/?token={desk.token}"
            yield Running(address, server.serve)
        finally:
            stopped.set()
            server.stop()


def _listen(where: Listening, app: Any) -> _Server:
    server = _Server((where.host, where.port), app, _THREADS, "pitledger", request_queue_size=128)
    if where.certificate:
        try:
            adapter = BuiltinSSLAdapter(str(where.certificate), str(where.certificate_key))
        except (OSError, ssl.SSLError, ValueError):
            cause = f"{where.certificate} and {where.certificate_key} cannot be used for TLS"
            raise refusal(cause, "Give a certificate and its own key, as PEM files.") from None
        server.ssl_adapter = adapter
    try:
        server.prepare()
    except OSError:
        cause = f"the desk cannot listen on port {where.port} of {where.host}"
        remedy = "Another desk may be running there. Give another --port, or 0 for any free one."
        raise refusal(cause, remedy) from None
    return server


def _sweep(desk: Desk, stopped: threading.Event) -> None:
    """An idle person's key leaves memory even if no further request ever comes."""
    while not stopped.wait(_SECONDS_BETWEEN_SWEEPS):
        desk.sign_out_the_idle()


def _ip_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None
