"""A loopback relay in front of a test cluster, which cuts the connection at a COMMIT."""

import select
import socket
import threading
from contextlib import contextmanager, suppress

from tests.cluster import HOST
from tests.faults.victim import PATIENCE_SECONDS


@contextmanager
def cut_at_commit(cluster, target, *, delivered):
    """Gives the URL for one connection. The server gets the COMMIT only if `delivered`."""
    with socket.create_server((HOST, 0)) as door:
        door.settimeout(PATIENCE_SECONDS)
        relay = threading.Thread(target=_relay, args=(door, cluster.port, delivered), daemon=True)
        relay.start()
        relayed = target.replace(f":{cluster.port}/", f":{door.getsockname()[1]}/")
        yield f"{relayed}?sslmode=disable&gssencmode=disable"
        relay.join(PATIENCE_SECONDS)


def _relay(door, port, delivered):
    with (
        suppress(OSError),
        door.accept()[0] as client,
        socket.create_connection((HOST, port)) as server,
    ):
        for end in (client, server):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        _pass_on(client, server, delivered)


def _pass_on(client, server, delivered):
    while ready := select.select([client, server], [], [], PATIENCE_SECONDS)[0]:
        data = ready[0].recv(1 << 16)
        if not data:
            return
        if ready[0] is client and b"COMMIT\0" in data:
            if delivered:
                server.sendall(data)
                server.recv(1 << 16)  # it has committed, and the client will never hear so
            return
        (server if ready[0] is client else client).sendall(data)
