"""The desk, in a browser."""

import sys
from pathlib import Path

import click

from cli.options import PATH, command, ledger_opener
from cli.output import say


@command("serve", "", "--read-only --port 8643")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    metavar="N",
    default=8642,
    help="Default: 8642. With 0, any free port.",
)
@click.option("--read-only", is_flag=True, help="Book nothing, as for an auditor.")
@click.option(
    "--idle-minutes",
    type=click.IntRange(1, 24 * 60),
    metavar="N",
    default=15,
    help="Sign out staff who have been idle this long. Default: 15.",
)
@click.option(
    "--host",
    metavar="NAME",
    default="127.0.0.1",
    help="This machine's name, to serve other machines. Needs staff and TLS.",
)
@click.option("--tls-cert", type=PATH, metavar="FILE", help="The certificate for that name.")
@click.option("--tls-key", type=PATH, metavar="FILE", help="The certificate's private key.")
def serve(
    port: int,
    read_only: bool,
    idle_minutes: int,
    host: str,
    tls_cert: Path | None,
    tls_key: Path | None,
) -> None:
    """Open the desk, to do the day's work in a browser.

    The first line that it prints is the address to open. That address holds a token, which is new
    at each start, so give it only to those who may use the desk. It runs until Ctrl-C.
    """
    from cli.web.server import Listening, running

    where = Listening(host, port, tls_cert, tls_key)
    settings = {"is_read_only": read_only, "idle_seconds": idle_minutes * 60}
    with running(ledger_opener(), where, **settings) as desk:
        say(desk.address)
        sys.stdout.flush()
        say("Open that address in a browser. Ctrl-C here closes the desk.", err=True)
        desk.serve()
